"""Wrong answers to ordinary tasks, in which right code stands temptingly close to the fault."""

import re

import pytest

from cardkit.catalogue.courses import KIT
from cardkit.catalogue.own_exercises import OWN_FILE, load_course
from cardkit.checker import examine
from tests.students import ROOT, define, samples


def verdict_on(name, number):
    (file,) = ROOT.glob(f"tests/wrong_answers/*/{name}.txt")
    answers = [sample for sample in samples(file.parent) if sample.exercise == name]
    course = load_course(file.with_name(OWN_FILE))
    return examine(course[name], answers[number - 1].answer(), course)


@pytest.mark.parametrize(
    ("name", "number", "said", "unsaid"),
    [
        ("Playlist", 1, "? `current` gives a wrong result", "✗"),
        ("Playlist", 2, "? `current` gives a wrong result", "✗"),
        ("Till", 3, "`undo` does not work yet", "No line ever stores"),
        ("bosses_of", 6, "changes the dictionary", "a new dictionary"),
        ("averages", 7, 'So `"Ann"`, which it had, is lost', "no line ever adds"),
        ("averages", 9, "you need a dictionary", "wrong way round"),
        ("border_sum", 2, "`len(grid)` is out by one", "Where should this loop start"),
        ("border_sum", 9, "hides the function `sum`", "wrong way round"),
        ("running_totals", 5, "So `5` counts twice", "No `if`"),
        ("to_binary", 7, "a case to end the calls at", "No `if`"),
        ("top_scorer", 5, "No turn of the loop changes `bestScore`", "lets the wrong value"),
        ("BankAccount", 7, "✗ `withdraw` does not work yet", "the cause may be in `__init__`"),
        ("clock_time", 1, 'the right number, but it is not written as `"00"`', "line 3"),
        ("clock_time", 2, "gives `60`, where `0` is needed", "With that piece"),
        ("clock_time", 7, "The cause is in how they are written out", "The fixed value"),
        ("flatten", 3, "does not work its way into the inner lists", "never looks"),
        ("flatten", 4, "That ends the loop in turn 2", "no line ever adds"),
        ("is_palindrome", 1, "The spaces are still in it", "extra spaces"),
        ("is_palindrome", 4, "Those can never be equal", "line 2"),
        ("merge_stock", 1, "`update` replaces the value", "never looks"),
        ("sum_above", 9, "`head` is not the variable", "Where should this loop"),
        ("transpose", 4, "all in one list and not in rows", "wrong kind of value"),
        ("transpose", 5, "rows and the columns swapped", "`grid[i][j]` is"),
        ("word_counts", 8, "What should become of the last `current`", "is false"),
        ("clock_time", 3, "Your code has that slip more than once", "3600` are equal"),
        ("CarPark", 2, "✗ `leave` does not work yet", "✗ `__init__`"),
        ("Batters", 4, "the test `self.balls == 6` on line 18 is false", "just as it came in"),
        ("Batters", 8, "only the remainder of a division counts", "beyond its range"),
        ("Batters", 10, "starts `self.ball_number` at `1`", "The fixed value `0`"),
        ("express_route", 1, "no account of `current.next.next`", "`current` asks"),
        ("is_flight_code", 4, "never gets a second turn", "is not enough"),
        ("jars_of_jam", 4, "`full` takes no account of `leftover`", "is lost"),
        ("mark_mistakes", 8, 'never gets another `"-"`', "line 8"),
        ("shelve_book", 8, "line 3 returns `number`", "`append`"),
        ("shelve_book", 10, "Line 7 returns `[number] + tail`", "`…[1:]`"),
        ("swap_ingredients", 5, '`recipe` has no key `"milk"`', "has one item"),
        ("Jug", 10, "No line of `pour_into` ever changes", "which would be right"),
        ("blocked_views", 2, "changes `total` from `1` to `2`", "0 more turns"),
        ("first_quote", 4, "It never gives -1", "The message says why"),
        ("first_quote", 7, "`text[pos1 + 1:pos2]` on line 7", "finds only the first"),
        ("pad_rows", 4, "where it should become `3`", "asks about `most`"),
        ("squares_cut", 6, "In the call `squares_cut(-1, 3)`", "should add `3`"),
        ("best_picnic_spot", 1, "a negative index goes round", "divmod"),
        ("best_picnic_spot", 6, "changes to the `5`", "never looks"),
        ("hours_on_site", 3, "counts as false, just as it does `None`", "key that is missing"),
        ("hours_on_site", 5, 'never looks at the `"Bo"`', "Where should this loop"),
        ("sentence_capitals", 2, "`need` stays `True`", "helloH"),
        ("seats_won", 4, "Nothing sets that back", "may be right"),
        ("bingo_turn", 3, "`card.copy()` copies only the outer one", "work on a copy"),
        ("BusPass", 9, "returns `False`, but the change stays", "may be right"),
        ("overtake", 5, "the list should now start with", "may be right"),
        ("overtake", 6, "Those can never be equal", "may be right"),
        ("overtake", 7, "no line moves `before`", "may be right"),
        ("restock_boxes", 5, "only a part of a longer word", "smaller ones"),
        ("round_trip_cost", 5, "No candidate gets below that", "may be right"),
        ("lap_leaders", 8, "gives `1`, where `0` is needed", "finds only the first"),
        ("first_quote", 1, "`rfind` looks from the far end", "may be right"),
        ("QuizScoreKeeper", 6, "from `-2` to `-1`", "The operator in"),
        ("BudgetTracker", 7, "`self.balance` is another", "In words"),
        ("BudgetTracker", 6, "line 19", "The operator in"),
        ("count_target_pairs", 5, "line 7", "iterator"),
        ("emptiest_cinema_row", 8, "In quotes, a digit is a text", "always the same"),
        ("multiply_nonzero_digits", 7, "is not given `product`", "just as it is"),
        ("attended_every_class", 6, "`always` is still `False`", "adds to the old value"),
        ("attended_every_class", 9, "`and` does not find", "by hand"),
        ("range_per_column", 5, "one and the same value two names", "by hand"),
        ("make_snake_case", 6, '`"total_Cost"`, `"total__Cost"`', '"totalCost"`, `"totalCost"'),
        ("longest_equal_stretch", 2, "wherever the items stand", "comes out right"),
        ("find_shared_birthdays", 1, "No later line takes it out", "No `if`"),
        ("most_borrowed_book", 3, 'gives `"Ana"`, where `"Emma"`', "The check is at fault"),
        ("build_grade_groups", 3, "nothing stores it", "nothing sorts it"),
        ("build_down_and_up", 5, "It was `2` until line 7", "out by one"),
        ("compute_goal_difference", 9, "never counted", "may be right"),
        ("get_values_between", 9, "`found` never gets `3`", "Which node's link"),
        ("get_unshared_picks", 3, "changes `newRow`", "`append` adds one item"),
        ("get_best_subjects", 6, '`"biology"` is needed', "A step is missing"),
        ("get_chain_without_last", 3, "should now start with", "are lost"),
        ("get_chain_without_last", 8, "not a Python list", "differs"),
        ("CarPark", 6, 'stays `["AB1", "CD2"]`, where it should', "stays `[]`"),
        ("join_names", 3, "It runs because `person == people[-1]`", "the same in every turn"),
        ("join_names", 10, 'puts in `" and "` where this text should go on', "`names[0]` on"),
        ("median", 5, "`median([1, 2, 9])`", "always gives a decimal"),
        ("median", 10, "nothing sorts it", "Line 2 sets"),
        ("mines_around", 2, "a negative index goes round", "which would be right"),
        ("mines_around", 3, "It never gets `1`", "that decides"),
        ("mines_around", 7, "never looks at the `1`", "Where should this loop start"),
        ("price_rises", 4, '`old` has no key `"ham"`, so that is `0`', "does not belong"),
        ("rotate_right", 2, "the length of `lst` is only 3", "larger than every item"),
        ("rotate_right", 5, "`items` is not the variable", "reverse order"),
        ("rotate_right", 7, "`index` finds only the first", "From there on"),
        ("strong_password", 2, "asks about the whole text", "enough to decide"),
        ("add_commas", 5, "the number `0`, and not the text", "How many digits"),
        ("dry_spell", 1, "That item should add nothing", "no part in it"),
        ("batches", 7, "always replace what is there", "lets the wrong value"),
        ("coin_flips", 4, "cannot be joined to a whole list", "str(...)"),
        ("coin_flips", 8, '`"HT"`', "regardless"),
        ("collatz_steps", 9, "UnboundLocalError", "It adds to the old value"),
        ("enlarge", 1, "no line ever adds another `[5, 5]`", "never gets"),
        ("enlarge", 6, "line 5", "changes the length"),
        ("enlarge", 7, "`append` adds one item", "no copy of it"),
        ("pig_latin", 5, "A text cannot be changed", "Is that what"),
        ("pig_latin", 6, '`word.replace(c, "")` on line 10', 'where `"e"` belongs'),
        ("pig_latin", 9, "Is one a letter", "always gives a decimal"),
        ("interleave", 8, "`2` comes too soon", "At which end"),
        ("reverse_chain", 7, "sets `head.value` to `1`", "(1, 3)"),
        ("reverse_chain", 8, "Line 8 returns `cur`, which is `None`", "is needed"),
        ("translate", 2, "That `if` has no `else`", '`"m"`'),
        ("add_commas", 8, "The fixed value `4` is the cause", "The operator"),
        ("cheapest_prices", 5, "`0`, which Python counts as false", "No turn of the loop"),
        ("full_columns", 1, "the rows of `seats` for its columns", "never looks"),
        ("StampCard", 7, "✗ `claim` does not work yet", "may be the cause"),
        ("PinLock", 8, "returns no value", "The order of"),
        ("closest_guess", 9, "This line may be right", "out by one"),
        ("file_extension", 7, "so `rfind` gives -1. That counts as true", "out by one"),
        ("fill_gaps", 4, "belongs to a `for` loop", "only copies the new one back"),
        ("fill_gaps", 5, "`fixed` is empty here", "Line 2 sets"),
        ("portions", 7, "the test on line 6 is false each time", "line 8"),
        ("portions", 8, "`/` always gives a decimal", "uses it as an index"),
        ("split_doubles", 2, "IndexError", '"a-"'),
        ("split_doubles", 10, 'split_doubles("a")', "The comparison sign"),
        ("hide_email", 1, "`user + domain` on line 5", "empty pieces"),
        ("hide_email", 5, "just as long as `address`", "With that piece"),
        ("keep_first", 8, "`head` is `None` here", "one step further"),
        ("league_points", 8, "So line 7 does not run", "`hg > ag`"),
        ("league_points", 9, "`total` is still `3`", "one true side"),
        ("seats_together", 7, "`place` is `(1, 2)`, which would be right", "wrong order"),
        ("abbreviate_words", 7, "only when `text` has a space", "never looks"),
        ("duration_minutes", 2, "gives `1`, where `12` is needed", "replaces the old value"),
        ("gift_pairs", 6, "no line ever adds", "takes no account"),
        ("pairs_for_voucher", 10, "adds the items of a list one by one", "`break`"),
        ("recipe_costs", 8, "`price_list[i]` on line 9 gives `50`", "A set keeps"),
        ("rounds_won", 1, "`index` finds only the first", "This line may be right"),
        ("rounds_won", 10, "It never gets `0`", "`-1`"),
        ("unpack_runs", 9, '`"xxyy"` belongs in its place', "belongs before it"),
        ("ways_to_pay", 5, "never gets to the rest of `coins`", "where `6` is needed"),
        ("ways_to_pay", 7, "Line 9 is the first to change", "line 2"),
        ("ways_to_pay", 10, "That is the wrong value for this call", "the rest of `coins`"),
        ("last_position", 1, "never gets to the rest of `items`", "is a base case"),
    ],
)
def test_right_code_is_not_blamed(name, number, said, unsaid):
    message = verdict_on(name, number).message
    assert said in message and unsaid not in message, message


@pytest.mark.parametrize(
    ("name", "number", "lines", "has_more"),
    [
        ("running_totals", 10, [5], True),  # Of two edits, the second is to a right line.
        ("word_counts", 5, [3], True),
        ("squeeze", 5, [5], False),  # Another edit puts a new line after a right one.
        ("transpose", 3, [3], False),
        ("second_largest", 8, [8, 9], False),  # Another keeps every case away from the fault.
        ("transpose", 1, [4], False),  # The inner loop is as long as it should be.
        ("is_palindrome", 5, [4, 6], False),
    ],
)
def test_only_lines_that_need_a_change_are_marked(name, number, lines, has_more):
    verdict = verdict_on(name, number)
    assert sorted(verdict.lines) == lines, verdict.message
    assert ("more to mend" in verdict.message) == has_more


@pytest.mark.parametrize(
    ("name", "number", "line", "said"),
    [
        # A value needs another term.
        ("window_sums", 4, 5, "`size` takes no account of `i`"),
        ("window_sums", 10, 8, "`b` only says where to look in `data`"),
        ("cheapest_prices", 10, 6, "only one item of it is needed"),
        ("add_commas", 10, 9, "`done` takes no account of `rest`"),
        ("add_commas", 4, 6, "It is back to front"),
        ("clock_time", 2, 3, "nothing brings it back round"),
        ("Lift", 2, 10, "keeps its sign"),
        ("full_columns", 5, 7, "`width` comes from `len(seats[0])` on line 2"),
        ("StampCard", 1, 11, "depends on `self.count` and `self.needed`"),
        # A test is too wide, too narrow or missing.
        ("CarPark", 10, 7, "It takes no account of `plate` and `self.cars`"),
        ("Lift", 8, 8, "misses cases such as this one"),
        ("draw_frame", 6, 3, "`height - 1` compares nothing"),
        ("unlink_negatives", 2, 9, "One is missing that looks at `cur.value`"),
        ("averages", 1, 2, "has no `if`, so it takes every item"),
        ("numbers_in", 4, 8, "No test looks at `num` first"),
        # A step is missing.
        ("second_largest", 1, 2, "The repeats are still in it"),
        ("unlink_negatives", 1, 2, "No line there asks about `head.value`"),
        ("to_binary", 3, 2, "needs a base case of its own"),
        ("pascal", 1, 2, "`pascal(0)` needs a case of its own"),
        # The lines are put together wrongly.
        ("drop_repeats", 1, 6, "is under no `else`"),
        ("common_prefix", 1, 4, "The loop does not stop there"),
        ("enlarge", 9, 3, "are the wrong way round"),
        ("draw_frame", 3, 2, "has `w` and `h` the wrong way round"),
        ("file_extension", 4, 7, "goes to the wrong end"),
        # No edit mends these.
        ("draw_frame", 8, 6, "`print` puts a space between"),
        ("changed_settings", 1, 4, "only when `old` has a key that `new` lacks"),
        ("count_digit", 9, 3, "without having looked at `digit`"),
        ("numbers_in", 1, 5, "This line may be right"),
        ("last_to_front", 5, 7, "the nodes before it are lost"),
        ("sign_changes", 9, 7, "Where should this loop start"),
        # Other calls show what is overlooked.
        ("closest_guess", 1, 5, "asks for items of `guesses`"),
        ("days_until_warmer", 3, 5, "always just as long as `temps`"),
        ("hangman_view", 2, 2, "throws away the capitals"),
        ("sign_changes", 1, 4, "does not allow for the zeros"),
        ("value_from_end", 1, 4, "works from the wrong end"),
        ("nesting_depth", 2, 4, "Yet the rest"),
        # An argument is changed wrongly.
        ("drop_expired", 4, 5, "No turn ever comes to"),
        ("drop_expired", 6, 5, "the task wants no such key"),
        ("drop_expired", 7, 4, "deletes only the variable"),
    ],
)
def test_what_no_small_edit_mends(name, number, line, said):
    verdict = verdict_on(name, number)
    assert line in verdict.lines and said in verdict.message, verdict.message
    assert not verdict.faults


@pytest.mark.parametrize(
    ("name", "number", "said"),
    [
        ("camel_case", 1, "Only the first turn adds a wrong piece"),
        ("camel_case", 2, "belongs to a `for` loop"),
        ("taxi_fare", 1, "`extra // 250` does not round"),
        ("taxi_fare", 2, "`(metres - 1000) // 250 + 1` does not round"),
        ("taxi_fare", 3, "without having looked at `night`"),
        ("missing_tickets", 1, "`i` is out by one"),
        ("missing_tickets", 2, "runs for each `ticket` that gets there"),
        ("missing_tickets", 3, "the number `0`, and not a list"),
        ("group_by_length", 1, "as its keys what should be the values"),
        ("SnackMachine", 1, "reads `self.money` when it is already `0`"),
        ("expand_pages", 1, "What should become of the last `current`"),
        ("expand_pages", 2, "A set holds each value only once"),
        ("lowest_terms", 1, "reads `bottom` when it is already `0`"),
        ("lowest_terms", 2, "Expected: (3, 4)"),
        ("zeros_to_end", 1, "`numbers[1]` is still what it was at the start"),
        ("star_doubles", 1, "no further call works on it"),
        ("Notepad", 1, "✗ `undo` does not work yet"),
        ("fold_pairs", 1, "moves `current` to another node"),
        ("fold_pairs", 2, "has no loop"),
        ("fold_pairs", 3, "only moves the name `value`"),
        ("dial_area", 1, "`c in number` is not enough"),
        ("fence_length", 1, "that slip more than once"),
        ("fence_length", 2, "a negative index goes round"),
        ("fence_length", 3, "belongs to the other branch"),
        ("PingPong", 1, "That comes from line 16, in `winner`"),
        ("PingPong", 2, "Expected: (2, 0)"),
        ("hanoi_moves", 1, "have changed places"),
        ("snail_days", 1, "The two sides of `h > depth` are equal"),
        ("stops_between", 1, "`0`, which Python counts as false"),
        ("stops_between", 2, "the -1 that stands for no answer"),
        ("Battery", 1, "past the `capacity` of `60`"),
        ("print_pyramid", 1, "none ever starts a new line"),
        ("reverse_text", 1, "takes the wrong stretch"),
        ("spending_totals", 1, "`total` is still `3`, left over"),
        ("column_totals", 1, "takes the rows of `grid` for its columns"),
        ("count_leap_years", 1, "`first` is not the variable"),
        ("print_number_steps", 1, "with its brackets and commas"),
        ("print_number_steps", 2, "is never printed"),
        ("WaitingLine", 1, "belongs to the class itself"),
        ("TrafficLight", 1, "This `if` starts afresh"),
        ("count_overlapping", 1, "`match` is started only once"),
        ("make_usernames", 1, "gives `0`, where `1` is needed"),
        ("trim_silence", 1, "So every such item is left out"),
        ("diagonal_sums", 1, "`=` replaces the old value"),
        ("join_chains", 1, "returns the fixed value `None`"),
        ("newer_version", 1, "`num1` comes from"),
        ("Reviews", 1, "made only once, so all the objects share it"),
        ("Reviews", 2, "That ends the call, but the change stays"),
        ("Reviews", 3, "A set holds each value only once"),
        ("beginnings", 1, "is a base case"),
        ("beginnings", 2, "`rstrip` goes on taking characters off"),
        ("find_tune", 1, "whole list is one single item"),
        ("library_fines", 1, "takes no account of the `14` in the task"),
        ("library_fines", 2, "where `160` belongs"),
        ("library_fines", 3, "no test keeps it from that"),
        ("tile_score", 1, 'The `"t"` should add `1`, and in your code it adds nothing'),
        ("tile_score", 2, "has no more turns than without it"),
        ("tile_score", 3, "should add `2`, and in your code it adds `3`"),
        ("ink_box", 1, "is out by one"),
        ("mark_quiz", 1, "from going below `0`"),
        ("mark_quiz", 2, "In turn 1 of the loop, the test `answers[question] in key.values()`"),
        ("total_climb", 1, "the same wherever the items stand"),
        ("wettest_week", 1, "picks one whole inner list"),
        ("RainGauge", 1, "That step should add nothing, and in your code it takes away `3`"),
        ("RainGauge", 2, "So line 19 does not run"),
        ("drop_counter", 1, "It starts from the wrong end"),
        ("drop_counter", 2, "`cells` is a separate value"),
        ("plus_minus", 1, "This line works in other calls"),
        ("plus_minus", 2, "this one should add `2`, and it takes away `2`"),
        ("price_in_pence", 1, "a hair below a whole number"),
        ("price_in_pence", 2, 'gives `"5"`, where `"50"` is needed'),
        ("price_in_pence", 3, "100 times too small"),
        ("swap_word", 1, "after it, even the last"),
        ("add_bonus", 1, "`m + bonus <= top` that decides"),
        ("biggest_fall", 1, "nothing in the loop on line 6 changes it"),
        ("opposite_wind", 1, "an earlier `replace` has put in"),
        ("opposite_wind", 2, "a capital is another letter"),
        ("binary_search", 1, "`/` always gives a decimal"),
        ("next_words", 1, "that was there, so that is lost"),
        ("next_words", 2, "no case that this test should keep out"),
        ("noughts_winner", 1, "`across` is still `1`, left over"),
        ("Stack", 1, "No line of `pop` changes `self.space`"),
        ("same_pattern", 1, "`first[i] not in mapping`"),
    ],
)
def test_each_kind_of_fault_is_named(name, number, said):
    verdict = verdict_on(name, number)
    assert said in verdict.message and not verdict.faults, verdict.message


@pytest.mark.parametrize(
    ("name", "number", "line"),
    [("common_prefix", 2, 4), ("dry_spell", 5, 11), ("who_passed", 8, 4), ("full_columns", 7, 7)],
)
def test_a_term_that_only_works_round_the_fault_is_not_told(name, number, line):
    assert not re.search(f"on line {line} gives .* is needed", verdict_on(name, number).message)


def test_an_edit_that_is_only_nearly_right_gives_way_to_the_right_one():
    source = "def deal_columns(hand):\n return [hand[c:len(hand) - 1:3] for c in range(3)]"
    message = examine(KIT["deal_columns"], define(source, "deal_columns"), KIT).message
    assert "gives `2`, where `3` is needed" in message and "operator" not in message


def test_a_wrong_operator_gets_no_lesson_on_its_operands():
    source = """
        def deal_columns(hand):
            columns = [[], [], []]
            for card in hand:
                columns[hand.index(card) // 3].append(card)
            return columns
    """
    message = examine(KIT["deal_columns"], define(source, "deal_columns"), KIT).message
    assert "The operator in" in message and "`index` finds" not in message


def test_an_item_that_a_row_lacks_is_not_blamed_on_the_last_line_that_adds():
    source = """
        def deal_columns(hand):
            columns = [[], [], []]
            for i in range(len(hand)):
                if i % 3 == 0:
                    columns[0].append(hand[i])
                if i % 3 == 1:
                    columns[1].append(hand[i])
            return columns
    """
    message = examine(KIT["deal_columns"], define(source, "deal_columns"), KIT).message
    assert "no line ever adds `3`" in message and "In turn 2" not in message


def test_an_edit_that_only_puts_a_line_out_of_action_gives_way_to_dropping_it():
    source = (
        "def deal_columns(hand):\n    rows = len(hand) // 3\n    hand = hand[rows:]\n"
        "    return [hand[0::3], hand[1::3], hand[2::3]]"
    )
    verdict = examine(KIT["deal_columns"], define(source, "deal_columns"), KIT)
    assert verdict.lines == [3] and "operator" not in verdict.message, verdict.message


def test_a_mistake_that_goes_wrong_in_two_ways_shows_the_call_that_its_words_fit():
    source = """
        def hand_value(hand):
            points = {"A": 11, "J": 10, "Q": 10, "K": 10}
            total = sum(points.get(card.rank) or int(card.rank) for card in hand)
            return total - 10 if total > 21 else total
    """
    message = examine(KIT["hand_value"], define(source, "hand_value"), KIT).message
    assert "too small" in message and "Expected: 25\nYours:    15" in message, message
