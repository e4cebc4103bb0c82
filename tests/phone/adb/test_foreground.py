import pytest

from setsight.phone.adb.foreground import focused_package

GAME = "Window{d4bda8f u0 com.nelis.set/com.nelis.set.MainActivity}"
OTHER = "Window{1f u10 org.example.bank/.Pay$Now}"
# vivo, MIUI and older Samsung.
MAKERS = [
    "Window{ed27f66 u0 org.example.set/org.example.set.Main type=1 }",
    "Window{546b98b mode=0 rootTaskId=1 u0 org.example.set/org.example.set.Main}",
    "Window{c34b346 u0 d0 org.example.set/org.example.set.Main}",
]


def dump(*windows):
    return "".join(f"  mCurrentFocus={window}\r\n" for window in windows)


@pytest.mark.parametrize(
    ("windows", "package"),
    [
        ([GAME], "com.nelis.set"),
        ([OTHER], "org.example.bank"),
        (["null", GAME, GAME], "com.nelis.set"),
        *(([form], "org.example.set") for form in MAKERS),
        *(([form.replace("}", " EXITING}")], None) for form in MAKERS),
        ([], None),
        (["null"], None),
        ([GAME, OTHER], None),
        ([GAME, "Window{3c u0 NotificationShade}"], None),
        (["Window{3c u0 PopupWindow:5a1}"], None),
        (["Window{3c u0 Application Not Responding: com.nelis.set}"], None),
        (["Window{3c u0 Splash Screen com.nelis.set}"], None),
        ([GAME.replace("}", " EXITING}")], None),
    ],
)
def test_only_a_certain_focus_names_a_package(windows, package):
    assert focused_package(dump(*windows)) == package


@pytest.mark.parametrize(("now", "package"), [(OTHER, "org.example.bank"), ("null", None)])
def test_the_copy_kept_from_a_hang_is_ignored(now, package):
    assert focused_package(dump(GAME) + "WINDOW MANAGER POLICY STATE (dumpsys window policy)\n" + dump(now)) == package
