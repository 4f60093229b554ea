from gammon.events.profile import SETTINGS, SettingChanged, SettingsChanged
from gammon.events.settings import Settings
from gammon.play.profile import append_event, change_settings
from gammon.projections.profile import load_settings


def test_only_changed_settings_are_stored(log):
    change_settings(log, sound=True, language="tr")
    assert [event for _, _, event in log.read_stream(SETTINGS)] == [
        SettingChanged(name="language", value="tr")
    ]


def test_changes_apply_to_an_old_snapshot_and_unusable_ones_are_ignored(log):
    append_event(log, SETTINGS, SettingsChanged(settings={"sound": False, "scale": 150}))
    for name, value in [("scale", 125), ("from_a_later_release", 1), ("appearance", "sepia")]:
        append_event(log, SETTINGS, SettingChanged(name=name, value=value))
    assert load_settings(log) == Settings(sound=False, scale=125)
