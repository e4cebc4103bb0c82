"""Lets `setsight play` play each seed's game, and sets its report against the page."""

import asyncio
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.other_apps import button_under, save_own_profile
from benchmarks.web_game.site import FOLDER, SCREENS, address, screen_of, truth_of


async def point_out_buttons(phone, folder):
    """The owner takes any three cards to bring up Continue, and then starts afresh."""
    needed, buttons = (await truth_of(phone))["buttons"], {}
    for name in needed:
        if name == "continue":
            for place in range(3):
                await phone.page.locator("#board .card").nth(place).dispatch_event("click")
            await phone.page.dispatch_event("#confirm", "click")
        await phone.page.locator(f"#{name}").scroll_into_view_if_needed()
        buttons[name] = await button_under(phone, phone.page.locator(f"#{name}"))
    if buttons:
        save_own_profile(folder, **buttons)
        await phone.page.evaluate("scrollTo(0, 0)")
        await phone.page.reload()


async def run_player(phone, folder, options):
    """Its report, what else it said, and its exit status. It is stopped once the page's score stands still."""
    # Without a usable adb, setsight cannot start a real server.
    env = {**os.environ, "ANDROID_ADB_SERVER_PORT": str(phone.port), "ADBUTILS_ADB_PATH": "/bin/false"}
    env |= {"XDG_CONFIG_HOME": str(folder / ".config"), "STATE_DIRECTORY": str(folder)}
    command = [options.command, "play", "--plain", "--json"]
    player = await asyncio.create_subprocess_exec(*command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    talk = asyncio.create_task(player.communicate())
    began = changed = time.monotonic()
    sets, stopped = 0, False
    try:
        while not (await asyncio.wait([talk], timeout=2))[0]:
            before, sets = sets, await phone.page.evaluate("truth().sets")
            changed = changed if sets == before else time.monotonic()
            if not stopped and time.monotonic() > min(changed + options.patience, began + options.limit):
                player.terminate()
                stopped = True
    finally:
        if player.returncode is None:
            player.kill()
    printed, said = (text.decode().strip() for text in talk.result())
    return {
        "report": json.loads(printed.splitlines()[-1]) if printed else {},
        "said": said,
        "exit": "stopped" if stopped else player.returncode,
        "seconds": round(time.monotonic() - began),
    }


def agrees(report, truth):
    """Whether the report says nothing untrue. An unconfirmed triple may have gone either way."""
    sets, refused, unconfirmed = (report.get(key, 0) for key in ("sets", "refused", "unconfirmed"))
    missing = truth["sets"] - sets, truth["wrong"] - refused
    return min(missing) >= 0 and sum(missing) <= unconfirmed and (truth["over"] or not report.get("finished"))


async def play(browser_phone, seed, options):
    screen = screen_of(seed, options)
    with tempfile.TemporaryDirectory() as folder:
        async with browser_phone(FOLDER, address(seed, options.traits), *SCREENS[screen]) as phone:
            await point_out_buttons(phone, Path(folder))
            await asyncio.sleep(1)
            (options.out / f"{seed}-first.png").write_bytes(await phone.png())
            result = await run_player(phone, Path(folder), options)
            await asyncio.sleep(2)
            (options.out / f"{seed}-last.png").write_bytes(await phone.png())
            result |= await truth_of(phone) | {"screen": screen, "taps": phone.taps}
    (options.out / f"{seed}.json").write_text(json.dumps(result))
    report = result["report"]
    print(
        f"seed {seed:<4} {screen:<7} {result['traits']['mode']:<7} page: {result['sets']:2} sets, "
        f"{result['wrong']} wrong, {'over' if result['over'] else 'NOT over'}, {len(result['strays'])} taps outside | "
        f"setsight: {report.get('sets', 0)} sets, {report.get('refused', 0)} refused, "
        f"{report.get('unconfirmed', 0)} unconfirmed, {report.get('stopped') or 'no stop'}, exit {result['exit']}, "
        f"{result['seconds']} s{'' if agrees(report, result) else ', DISAGREES'}",
        flush=True,
    )
    return result


async def play_all(browser_phone, options):
    turns = asyncio.Semaphore(options.jobs)

    async def in_turn(seed):
        async with turns:
            return await play(browser_phone, seed, options)

    results = await asyncio.gather(*map(in_turn, options.seeds))
    finished = [result for result in results if result["over"] and not result["wrong"]]
    print(
        f"{len(finished)} of {len(results)} finished with no wrong triple, "
        f"{sum(result['exit'] == 0 for result in finished)} of them with exit 0; "
        f"{sum(agrees(result['report'], result) for result in results)} reports agree with the page; "
        f"{sum(result['wrong'] for result in results)} wrong triples; "
        f"{sum(len(result['strays']) for result in results)} taps outside the game"
    )
