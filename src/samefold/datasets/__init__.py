"""The Dataset type, and the ways to obtain one."""
