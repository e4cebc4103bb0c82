"""Changes an app's profile while the player runs. Each change is saved, and handed to the player, at once."""

from pathlib import Path

from setsight.phone.profile import Profile, known_profiles, load_profile, save_profile
from setsight.phone.window import Window


class ProfileEditor:
    def __init__(self, window: Window, file: Path | None = None, saving: bool = True) -> None:
        """`file` is the profile that was named on the command line."""
        self._window, self._file, self.saving = window, file, saving
        self.changed: Profile | None = None
        self.saved_in: Path | None = None

    def change(self, profile: Profile, values: dict[str, object]) -> None:
        """`profile` is the player's, which may not have the last change yet. `values` go by their names in the file."""
        profile, file = self.changed or profile, None
        if self.saving:  # The file may have been edited by hand meanwhile.
            if self._file and (named := load_profile(self._file)).package == profile.package:
                profile, file = named, self._file
            else:
                profile = known_profiles().get(profile.package, profile)
        profile = Profile.model_validate(profile.model_dump(by_alias=True, exclude_defaults=True) | values)
        if self.saving:
            self.saved_in = save_profile(profile, file)
        self.changed = profile
        self._window.offer(profile)
