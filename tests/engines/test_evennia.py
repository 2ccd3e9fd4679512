import importlib.util
import sys

import pytest
from docs.running import runs
from mud import playing, until
from wiring import call, lacking, listening

pytestmark = pytest.mark.slow

PLOT = "say let's rob the bank tonight"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    if not importlib.util.find_spec("evennia"):
        lacking("Evennia")
    with playing(tmp_path_factory.mktemp("evennia") / "town") as game:
        yield game


@pytest.fixture
def game(server):
    server.run("reset()")
    server.pat.type("look")
    before = len(server.log)
    yield server
    assert "Traceback" not in server.log[before:]
    assert "contents cache failed" not in server.log[before:]


def go_to_the_bank(pat):
    pat.type("east")
    assert "vault" in pat.type("east")


def guards_seen(pat):
    return pat.type("look").rpartition("Characters:")[2].splitlines()[0].count("guard")


@runs("evennia", "TELNET_INTERFACES")
def test_with_the_manual_s_settings_it_listens_on_loopback_alone(doc, game):
    doc.run()
    names = [name for name in doc.names if name.isupper()]
    in_use = game.run(f"from django.conf import settings\n[getattr(settings, name) for name in {names}]")
    assert in_use == [doc.names[name] for name in names]
    portal, server = game.processes()
    assert listening(portal.pid) + listening(server.pid) == ["127.0.0.1"] * 2


@runs("evennia", "mud = Mud(contract)", "@mud.command")
def test_the_manual_s_own_game_hands_something_over(doc, game):
    code = doc.text("mud = Mud(contract)") + "contract.expose(Object)\n" + doc.text("@mud.command")
    game.run("(polly := make(Character, 'polly', 'square', mind='townsfolk', mood='glum')).key")
    game.run("(hat := make(Object, 'hat', 'polly')).key")
    game.run(f"exec({code!r}, own := {{'Object': Object}})\nsample, mud = mud, own['mud']\nsample.stop()")
    try:
        game.run("evennia.ServerConfig.objects.conf('pineal_save', delete=True)\nmud.start()\nskip(1)")
        assert game.run("mud.world.view(the('beggar')).get(polly.dbref).mood") == "glum"
        assert game.run("do('polly', 'give', hat, the('beggar'))[0], hat.location.key") == ["succeeded", "beggar"]
    finally:
        game.run("mud.stop()\nmud = sample\nreset()")


@runs("figures", "mud.world.stats")
def test_the_manual_s_lines_time_a_step_among_more_rooms(doc, game):
    build, ask = doc.text().replace("1000", "10").splitlines()
    game.owner.type(build)
    assert game.run("len(evennia.search_tag('prop'))") == 10
    assert "mirror" in game.owner.type(ask)


def test_talk_of_robbery_in_the_square_brings_more_guards(game):
    game.pat.type(PLOT)
    go_to_the_bank(game.pat)
    assert guards_seen(game.pat) == 1
    game.run("free_the_beggar()")
    game.pat.expect('porter says, "banker, I hear talk of pat robbing the bank."')
    until(lambda: guards_seen(game.pat) == 3, "three guards")


def test_talk_where_nobody_hears_changes_nothing(game):
    game.pat.type("whisper beggar = let's rob the bank tonight")
    game.pat.type("down")
    assert "You say" in game.pat.type(f"{PLOT}\r\nup")  # It is back in the square before the next tick.
    game.run("free_the_beggar()\nskip(90)")
    assert game.run("[rumours(name) for name in ('beggar', 'porter', 'banker')]") == [[], [], []]
    go_to_the_bank(game.pat)
    assert guards_seen(game.pat) == 1


def test_what_was_heard_and_ordered_survives_a_reload(game):
    game.pat.type(PLOT)
    game.run("make(Character, 'polly', 'square', mind='parrot')\nmud.world.adopt(the('polly'), visit, the('bank'))")
    pid, time = game.run("import os\nskip(20)\nos.getpid(), mud.world.time")
    assert game.run("rumours('beggar'), rumours('banker'), the('polly').location.key") == [["rob"], [], "square"]
    game.owner.send("reload")
    game.owner.expect("Server restarted")
    assert game.run(f"import os\nos.getpid() != {pid} and mud.world.time >= {time}")
    go_to_the_bank(game.pat)
    assert guards_seen(game.pat) == 1
    assert game.run("free_the_beggar()\nskip(90)\nthe('polly').location.key") == "bank"
    assert guards_seen(game.pat) == 3


def test_a_save_that_does_not_fit_is_set_aside(game):
    game.run("mud.stop()\nconf = evennia.ServerConfig.objects.conf\nconf('pineal_save', b'junk')\nmud.start()")
    until(lambda: "not a Pineal save. Minds start afresh" in game.log, "the error")
    assert game.run("conf('pineal_unloadable_save') == b'junk'")
    until(lambda: game.run("mud.world.time") > 0, "a tick")


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("hi; @py self.key = 'owned'", None),
        ("hi\n@py self.key = 'owned'\r\ndown", "hi @py self.key = 'owned' down"),
        ("$You() $eval(6*7) $pad(x, 9) $$pad(x, 9)", None),
        ("{object} {speech.__class__} {0} {", None),
        ("|rred|/|lcdown|ltclick|le \x1b[2J", "¦rred¦/¦lcdown¦ltclick¦le [2J"),
    ],
)
def test_words_that_a_mind_repeats_stay_text(game, words, shown):
    game.run("polly = make(Character, 'polly', 'square', mind='parrot')\npolly.permissions.add('Developer')")
    game.run(f"skip(1)\nmud.world.say(the('pat'), {words!r})")
    assert game.pat.expect('polly says, "[^\n]*\n').rpartition("polly says, ")[2].strip() == f'"{shown or words}"'
    assert game.run("polly.key, polly.location.key") == ["polly", "square"]


def test_a_typed_line_is_repeated_once_and_as_text(game):
    game.run("make(Character, 'polly', 'square', mind='parrot')\nskip(1)")
    shown = game.pat.type("say |rred|n ||/; {object} @py 1")
    game.run("skip(5)")
    shown += game.pat.type("look")
    assert shown.count("You say") == 1
    assert shown.count("polly says") == shown.count('polly says, "red ¦/; {object} @py 1"') == 1


def test_a_player_who_has_spoken_can_be_told_any_amount(game):
    game.pat.type("say hello")
    game.run(
        "from pineal.protocol.limits import MOST_UNREAD\ntell = lambda: mud.world.say(the('beggar'), 1, the('pat'))\n0"
    )
    then = game.run("for _ in range(MOST_UNREAD): tell()\nskip(5)\nmud.world.time")
    until(lambda: game.run("mud.world.time") > then + 1, "some ticks")
    assert game.run("deed = tell()\nskip(1)\ndeed.state") == "succeeded"


def test_a_command_acts_on_the_very_entity_whatever_its_name(game):
    game.run(
        "make(Character, 'polly', 'square')\ncoins = [make(Object, 'coin = pat', 'square') for _ in 'ab']\nskip(1)"
    )
    assert game.run("do('polly', take, coins[1])")[0] == "succeeded"
    assert game.run("[each.location.key for each in coins]") == ["square", "polly"]
    assert game.run("do('polly', give, coins[1], the('beggar'))")[0] == "succeeded"
    assert game.run("coins[1].location.key") == "beggar"
    assert "pineal" not in str(game.run("coins[1].aliases.all(), the('beggar').aliases.all()"))


def test_a_command_takes_numbers_and_choices_and_the_characters_own_permissions(game):
    game.run("polly, hat = make(Character, 'polly', 'square'), make(Object, 'hat', 'square')\nskip(1)")
    assert game.run("do('polly', adjust, hat, 'weight', 3)")[0] == "failed"
    game.run("polly.permissions.add('Builder')\nhat.locks.add('control:all();edit:all()')")
    assert game.run("do('polly', adjust, hat, 'weight', 3)[0], hat.db.weight") == ["succeeded", 3]
    assert game.run("do('polly', burn, hat)[0], hat.pk") == ["succeeded", None]


def test_a_room_built_while_the_world_was_stopped_is_known(game):
    game.run("mud.stop()\nlane = evennia.create_object('rooms.Room', 'lane', tags=['prop'])\nmud.start()\nskip(1)")
    assert game.run("mud.world.view(the('banker')).get(lane.dbref).name") == "lane"


def test_a_command_that_the_game_refuses_fails(game):
    game.run("make(Character, 'polly', 'square')\nmake(Object, 'anvil', 'square').locks.add('get:false()')\nskip(1)")
    reason = "the command `get {thing}` did not make `thing.inside == me` true"
    assert game.run("do('polly', take, the('anvil'))") == ["failed", "failed", reason]
    state, waited = game.run("t = mud.world.time\ndo('polly', give, the('anvil'), the('pat'))[0], mud.world.time - t")
    assert state == "failed"
    assert waited >= 5


def test_a_walk_takes_real_exits_and_stops_at_a_lock(game):
    game.run("make(Character, 'polly', 'square', mind='parrot')\nskip(1)")
    assert game.run("do('polly', 'goto', the('bank'))")[:2] == ["failed", "blocked"]
    game.run("lane = evennia.create_object('rooms.Room', 'lane', tags=['prop'])\nskip(1)")
    for start, end in [("square", "lane"), ("lane", "inn")]:
        game.run(f"make('exits.Exit', 'onward', {start!r}).destination = the({end!r})\nskip(1)")
    assert game.run("do('polly', 'goto', lane)")[0] == "succeeded"
    game.pat.expect("polly is leaving square, heading for lane")
    game.run("the('polly').location = the('square')\nway('square', 'east').tags.add('barred', 'pineal')\nskip(1)")
    ending = game.run("do('polly', 'goto', the('bank'))")
    game.run("way('square', 'east').tags.remove('barred', 'pineal')")
    assert ending[0] == "succeeded"


def test_objects_are_mirrored_as_they_are_made_moved_and_deleted(game):
    id = game.run("hat = make(Object, 'hat', 'square')\nskip(1)\nhat.dbref")
    assert game.run("mud.world.view(the('beggar')).get(hat.dbref).name") == "hat"
    game.run("from evennia.utils.idmapper.models import flush_cache\nflush_cache()\nskip(1)")
    assert game.run("make(Object, 'cap', 'square') in the('square').contents")
    game.pat.type("get hat")
    assert game.run(f"skip(1)\nmirrored({id!r})['inside'] == the('pat').dbref")
    assert game.run(f"hat.swap_typeclass(Character)\nskip(1)\nmirrored({id!r})['kind']") == "Character"
    assert game.run(f"hat.delete()\nmirrored({id!r})") is None


def test_a_view_lock_hides_a_thing_from_minds(game):
    game.run("hat = make(Object, 'hat', 'square')\nhat.locks.add('view:false()')\nskip(1)")
    assert game.run("mud.world.view(the('beggar')).get(hat.dbref)") is None
    assert game.run("hat.locks.add('view:all()')\nskip(1)\nmud.world.view(the('beggar')).get(hat.dbref).name") == "hat"


def test_a_misspelt_mind_is_logged_and_can_be_mended(game):
    id = game.run("make(Character, 'polly', 'square', mind='parot').dbref")
    until(lambda: "`mud.minds` has no 'parot'; did you mean 'parrot'" in game.log, "the error")
    game.owner.type(f"set {id}/mind = parrot")
    game.run("skip(1)")
    game.pat.send("say hello")
    game.pat.expect('polly says, "hello"')


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("other.command('say {words}', gives='True')(shout)", "must be an entity, an int, a Literal or an enum"),
        ("other.command('{words} now', gives='True')(shout)", "must begin with a command"),
        ("other.command('say {word}', gives='True')(shout)", "shout has no parameter 'word'"),
        ("other.world", "call mud.start() in at_server_start"),
        ("other.minds['x'] = 1\nother.start()", "maps names to pineal.Mind objects"),
        ("with override_settings(BASE_CHARACTER_TYPECLASS=Object.path): other.start()\n0", "make Audible the first"),
        ("mud.start()", "started already"),
    ],
)
def test_a_mistake_gets_a_clear_error(server, code, error):
    server.run(
        "from django.test import override_settings\n"
        "def shout(me: evennia.DefaultCharacter, words: str): ...\n"
        "other = type(mud)(pineal.Contract())\n"
        "0"
    )
    assert error in server.attempt(code)["error"]


def test_outside_a_game_it_says_where_to_import_it(server):
    code = "import pineal, pineal.engines.evennia as adapter; adapter.Mud(pineal.Contract())"
    assert "import this module from at_server_start" in call(sys.executable, "-c", code, status=1).stderr
