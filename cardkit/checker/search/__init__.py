"""Experiments on a failing answer: trace it, edit it, and shrink its input.

They never decide whether an answer passes. Their cost is counted in steps, and not in seconds.
"""
