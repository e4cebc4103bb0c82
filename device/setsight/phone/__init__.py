"""Plays a SET app on an Android phone, over ADB."""
