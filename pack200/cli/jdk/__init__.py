"""The command lines of the JDK's `pack200` and `unpack200`, for scripts that call them."""
