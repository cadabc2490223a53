"""Experiments on a failing answer: record it, edit it, and vary or shrink its input.

They never decide whether an answer passes. Their cost is counted in steps, and not in seconds.
"""
