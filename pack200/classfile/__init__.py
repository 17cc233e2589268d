"""The JVM's class file format: one reader, constants, descriptors and the opcode table."""
