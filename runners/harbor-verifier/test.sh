#!/bin/sh
# Grades /workspace by grading.json, and writes the reward to /logs/verifier.
exec /usr/bin/python3 -B -E -s "$(dirname "$0")/grade.py"
