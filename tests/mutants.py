"""Small random edits of an answer, which make wrong answers that nobody foresaw."""

import ast
import copy

# What an answer may return in place of its result, which is `{}`.
ODD_RESULTS = [
    *("None", "0", "99", "1.5", "True", "'text'", "''", "[]", "{{}}", "[[]]", "print", "[None, 1]"),
    *("[{}]", "[{}, 'x', [1]]", "str({})", "{{1: {}}}", "[[{}], [], [None]]", "{{1, 'a'}}"),
]
_SWAPS = {
    ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt, ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq, ast.In: ast.NotIn, ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.And: ast.Or,
    ast.Or: ast.And, ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mod: ast.FloorDiv,
}  # fmt: skip


def mutants(tree, name, rng):
    """Yield the source with one edit in the function `name`, again and again."""
    for _ in range(200):
        edited = copy.deepcopy(tree)
        functions = [one for one in edited.body if isinstance(one, ast.FunctionDef)]
        nodes = [node for one in functions if one.name == name for node in ast.walk(one)]
        if nodes and _edit(rng.choice(nodes), nodes, rng):
            yield ast.unparse(edited)


def _edit(node, nodes, rng):
    match node:
        case ast.Return(value=result) if result:
            odd = rng.choice(ODD_RESULTS).format(f"({ast.unparse(result)})")
            node.value = ast.parse(odd, mode="eval").body
        case ast.Constant(value=int(number)):
            node.value = number + rng.choice((-1, 1))
        case ast.Compare(ops=[operator]) if type(operator) in _SWAPS:
            node.ops = [_SWAPS[type(operator)]()]
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator) if type(operator) in _SWAPS:
            node.op = _SWAPS[type(operator)]()
        case ast.If(body=body) | ast.For(body=body) | ast.While(body=body):
            body[rng.randrange(len(body))] = ast.Pass()
        case ast.Name(ctx=ast.Load()) if rng.random() < 0.2:
            node.id = rng.choice([one.id for one in nodes if isinstance(one, ast.Name)])
        case _:
            return False
    return True


def odd_answers(tree, name):
    """Yield a right answer with its result replaced, and then with its arguments spoilt."""
    source = f"{ast.unparse(tree)}\n_right = {name}\ndef {name}(*given):\n"
    for result in ODD_RESULTS:
        yield f"{source}    result = _right(*given)\n    return {result.format('result')}"
    for harm in ("one.clear()", "one.append([{}])", "one.extend([None] * 30_000)", "one[:1] = [7]"):
        lists = "for one in given:\n        if type(one) is list:"
        yield f"{source}    result = _right(*given)\n    {lists} {harm}\n    return result"
