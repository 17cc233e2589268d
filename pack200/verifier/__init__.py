"""A bytecode verifier (JVMS 4.8 to 4.10) that gives HotSpot's verdicts. See docs/verifier.md."""
