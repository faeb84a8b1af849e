"""Backup, restore, erase, import and export. See `docs/moving.md`."""
