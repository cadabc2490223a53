"""Plant one slip in the text of a right answer. This shares nothing with the search's edits."""

import ast
import re

_TYPOS = [
    (r"<=", "<"), (r">=", ">"), (r"<(?!=)", "<="), (r">(?!=)", ">="), (r"<(?!=)", ">"),
    (r"==", "!="), (r"!=", "=="), (r"\bnot ", ""), (r"\band\b", "or"), (r"\bor\b", "and"),
    (r"\+=", "="), (r"\+", "-"), (r"-", "+"), (r" ?[-+] ?1\b", ""), (r"//", "/"), (r"%", "//"),
    (r"\bTrue\b", "False"), (r"\bFalse\b", "True"), (r"\bbreak\b", "continue"), (r"\.next\b", ""),
    (r"\b\d+\b", lambda found: str(int(found[0]) + 1)), (r"\[(\w+)\]", r"[\1 - 1]"),
    (r"\bwhile\b", "if"), (r"\belif\b", "if"), (r"\breturn ", ""), (r"(?<=\w)\(\)(?!:)", ""),
    (r"len\((\w+)\)", r"\1"), (r"\bappend\b", "extend"), (r"^    ", ""), (r"^", "    "),
]  # fmt: skip


def planted(source, rng, count, least_lines=5, name=None):
    """Yield up to `count` pairs of a source and its changed line, if it has enough lines."""
    lines = source.splitlines()
    # Of several definitions of the name, the last is the one that counts.
    roots = [one for one in ast.parse(source).body if name in (None, getattr(one, "name", ""))]
    nodes = (node for root in (roots[-1:] if name else roots) for node in ast.walk(root))
    functions = [one for one in nodes if isinstance(one, ast.FunctionDef)]
    body = {n for one in functions for n in range(one.body[0].lineno, one.end_lineno + 1)}
    code = [n for n in sorted(body) if lines[n - 1].strip()[:1] not in ("", "#", '"')]
    names = sorted({one.id for f in functions for one in ast.walk(f) if _is_stored(one)})
    swaps = [(rf"\b{old}\b", rng.choice(names)) for old in names]
    slips = [
        (number, f"{text[: found.start()]}{new(found) if callable(new) else found.expand(new)}"
         f"{text[found.end() :]}")
        for number in (code if len(code) + 1 >= least_lines else ())
        for pattern, new in (*_TYPOS, *swaps)
        for text in [lines[number - 1]]
        for found in re.finditer(pattern, text)
    ]  # fmt: skip
    rng.shuffle(slips)
    for number, text in slips:
        changed = "\n".join([*lines[: number - 1], text, *lines[number:]])
        if count and text != lines[number - 1] and text[:1] == " " and _compiles(changed):
            count -= 1
            yield changed, number


def _is_stored(node):
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def _compiles(source):
    try:
        compile(source, "", "exec")
    except SyntaxError:
        return False
    return True
