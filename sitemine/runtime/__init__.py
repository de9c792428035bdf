"""The process and the machine: executors, signals, memory and progress."""
