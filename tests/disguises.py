"""Disguise a program as a student who copies it might. The benchmark uses this too.

The comparison is designed to see through the `USUAL` disguises, and not the `FURTHER` ones.
"""

import ast
import builtins
import random
import re

WORDS = ("pick", "the", "your", "now", "card", "pile", "please", "here", "next", "total", "again")


def disguised(source, seed, disguises):
    """Apply the disguises, and lay the code out afresh with other comments."""
    rng, tree = random.Random(seed), ast.parse(source)
    for disguise in disguises:
        disguise(tree, rng)
        tree = ast.parse(ast.unparse(ast.fix_missing_locations(tree)))
    indent, lines = rng.choice(["  ", "    ", "\t"]), []
    for line in ast.unparse(tree).splitlines():
        margin = indent * ((len(line) - len(line.lstrip(" "))) // 4)
        lines += rng.choices([[], [""], [f"{margin}# {_sentence(rng)}"]], [7, 1, 2])[0]
        lines.append(margin + line.lstrip(" "))
    return "\n".join(lines) + "\n"


def _sentence(rng):
    return " ".join(rng.sample(WORDS, rng.randint(2, 6)))


def _nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def _blocks(tree):
    found = (getattr(node, name, None) for node in ast.walk(tree) for name in ("body", "orelse"))
    return [block for block in found if isinstance(block, list) and block]


def _code(text):
    return ast.parse(text).body


def _replace(tree, change):
    """Put `change(node)` in place of each node for which it gives something."""

    class Changer(ast.NodeTransformer):
        def visit(self, node):
            return change(self.generic_visit(node)) or node

    Changer().visit(tree)


def new_names(tree, rng, keep=()):
    own = {node.id for node in _nodes(tree, ast.Name) if isinstance(node.ctx, ast.Store)}
    own |= {node.attr for node in _nodes(tree, ast.Attribute) if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in _nodes(tree, ast.FunctionDef | ast.ClassDef)}
    own |= {node.arg for node in _nodes(tree, ast.arg)}
    own -= {"self", *keep, *dir(builtins), *dir(list), *dir(object)}
    names = {name: f"{rng.choice(WORDS)}_{n}" for n, name in enumerate(sorted(own))}
    for node in ast.walk(tree):
        is_of_a_library = isinstance(node, ast.Attribute) and ast.unparse(node.value) == "random"
        for field in ("id", "attr", "name", "arg"):
            if getattr(node, field, None) in names and not is_of_a_library:
                setattr(node, field, names[getattr(node, field)])
        if isinstance(node, ast.Global | ast.Nonlocal):
            node.names = [names.get(name, name) for name in node.names]


def new_texts(tree, rng):
    for node in _nodes(tree, ast.Constant):
        if isinstance(node.value, str) and re.fullmatch(r"[^{%]*\w\w [^{%]*", node.value):
            node.value = _sentence(rng)


def new_docstrings(tree, rng):
    for node in _nodes(tree, ast.FunctionDef | ast.ClassDef):
        node.body[: bool(ast.get_docstring(node))] = _code(repr(_sentence(rng)))


def reordered(tree, rng):
    """Shuffle the definitions, and swap neighbouring assignments that share no name."""
    for block in _blocks(tree):
        places = [n for n, node in enumerate(block) if isinstance(node, ast.FunctionDef)]
        shuffled = rng.sample([block[n] for n in places], len(places))
        for n, node in zip(places, shuffled, strict=True):
            block[n] = node
        for n in range(len(block) - 1):
            first, second = ({x.id for x in _nodes(node, ast.Name)} for node in block[n : n + 2])
            are_assignments = all(isinstance(node, ast.Assign) for node in block[n : n + 2])
            if are_assignments and not first & second and rng.random() < 0.7:
                block[n], block[n + 1] = block[n + 1], block[n]


def other_increments(tree, rng):
    def change(node):
        match node:
            case ast.AugAssign(target, operator, value):
                return ast.Assign([target], ast.BinOp(target, operator, value))
            case ast.Assign([target], ast.BinOp(left, operator, right)):
                is_same = ast.unparse(target) == ast.unparse(left)
                return is_same and ast.AugAssign(target, operator, right)

    _replace(tree, change)


def added_lines(tree, rng):
    """Add a line that does nothing much for every six statements."""
    blocks = _blocks(tree)
    for n in range(max(2, len(_nodes(tree, ast.stmt)) // 6)):
        lines = [f"spare{n} = {rng.randrange(99)}", "print()", f"print('-' * {rng.randrange(60)})"]
        lines += [f"if False:\n    print({_sentence(rng)!r})", f"log{n} = []"]
        block = rng.choice(blocks)
        block.insert(rng.randrange(len(block)), *_code(rng.choice(lines)))


def swapped_branches(tree, rng):
    opposites = {ast.Eq: ast.NotEq, ast.Lt: ast.GtE, ast.Gt: ast.LtE, ast.In: ast.NotIn}
    opposites |= {second: first for first, second in opposites.items()}
    for node in _nodes(tree, ast.If):
        if node.orelse and rng.random() < 0.7:
            node.body, node.orelse = node.orelse, node.body
            match node.test:
                case ast.Compare(ops=[operator]) if type(operator) in opposites:
                    node.test.ops = [opposites[type(operator)]()]
                case test:
                    node.test = ast.UnaryOp(ast.Not(), test)


def in_a_main(tree, rng):
    kept = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
    actions = [n for n, node in enumerate(tree.body) if not isinstance(node, kept | ast.Assign)]
    if loose := [x for x in tree.body[min(actions, default=0) :] if not isinstance(x, kept)]:
        main, call = _code("def run_it(): pass\nrun_it()")
        main.body = loose
        tree.body = [*(node for node in tree.body if node not in loose), main, call]


def named_numbers(tree, rng):
    """Give two of the numbers names."""
    numbers = {x.value for x in _nodes(tree, ast.Constant) if type(x.value) is int and x.value > 1}
    chosen = rng.sample(sorted(numbers), min(2, len(numbers)))

    def change(node):
        is_chosen = isinstance(node, ast.Constant) and type(node.value) is int
        return is_chosen and node.value in chosen and ast.Name(f"N_{node.value}")

    _replace(tree, change)
    tree.body[:0] = _code("\n".join(f"N_{number} = {number}" for number in chosen))


def temporaries(tree, rng):
    """Work out a third of the conditions and returned values on a line of their own."""

    def change(node):
        field = {ast.If: "test", ast.Return: "value"}.get(type(node))
        if field and (value := getattr(node, field)) and rng.random() < 1 / 3:
            setattr(node, field, name := ast.Name(f"value{node.lineno}"))
            return [ast.Assign([name], value), node]

    _replace(tree, change)


def while_loops(tree, rng):
    """Count by hand in half of the loops over `range(n)`."""

    def change(node):
        match node:
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [end])) if rng.random() < 0.5:
                start, loop = _code(f"{name} = 0\nwhile {name} < {ast.unparse(end)}: {name} += 1")
                loop.body[:0] = node.body
                return [start, loop]

    _replace(tree, change)


def loops_for_comprehensions(tree, rng):
    def change(node):
        match node:
            case ast.Assign([ast.Name(name)], ast.ListComp(item, [ast.comprehension() as over])):
                tests = " and ".join(f"({ast.unparse(test)})" for test in over.ifs)
                loop = f"for {ast.unparse(over.target)} in {ast.unparse(over.iter)}:\n"
                loop += f" if {tests}:\n" if tests else ""
                return _code(f"{name} = []\n{loop}  {name}.append({ast.unparse(item)})")

    _replace(tree, change)


def loops_that_break(tree, rng):
    """Test half of the `while` loops' conditions inside them."""
    for node in _nodes(tree, ast.While):
        if not isinstance(node.test, ast.Constant) and rng.random() < 0.5:
            node.body[:0] = _code(f"if not ({ast.unparse(node.test)}): break")
            node.test = ast.Constant(True)


def a_new_function(tree, rng):
    """Move one `for` loop that only prints or changes lists into a function."""
    leaves = ast.Return | ast.Assign | ast.AugAssign
    loops = [loop for loop in _nodes(tree, ast.For) if not _nodes(loop, leaves)]
    for loop in rng.sample(loops, min(1, len(loops))):
        inner = {x.id for x in _nodes(loop, ast.Name) if isinstance(x.ctx, ast.Store)}
        names = sorted({x.id for x in _nodes(loop, ast.Name)} - inner - set(dir(builtins)))
        function, call = _code("def helper({0}): pass\nhelper({0})".format(", ".join(names)))
        _replace(tree, {loop: call}.get)
        function.body = [loop]
        tree.body.insert(0, function)


USUAL = (
    *(named_numbers, new_names, new_texts, new_docstrings, reordered),
    *(other_increments, added_lines, swapped_branches),
)
FURTHER = (
    *(in_a_main, temporaries, while_loops),
    *(loops_for_comprehensions, loops_that_break, a_new_function),
)
