"""The files of a well: logs, time-depth relation, deviation survey and tops."""
