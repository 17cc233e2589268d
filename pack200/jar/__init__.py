"""The one model of a jar, and the zip format that stores it."""
