# What the characters can perceive, do and say. The handlers are in contract.py; who may do what, and
# when, is in story.yaml.
contract: 1

types:
  Job: [commander, opener, sprayer, hand]
  Tool: [axe, extinguisher]
  Post: [inside, outside]

classes:
  Firefighter:
    properties:
      tool: Tool | None
      post: Post | None
      load: Victim | None
      job: {type: Job, static: true}
      checked_in: bool
      watching: bool
      black_marks: int
      view: {type: float, hidden: true}
      pace: {type: float, hidden: true}
    sight: me.view
    voice: 12
    speed: me.pace
    senses:
      hearing: {range: 6, walls: false}

  Bystander: {sight: 10, voice: 12, speed: 1.2}
  Police: {sight: 12, voice: 12, speed: 2}

  Engine:
    properties:
      breathing_sets: int
      siren: bool

  Fire:
    properties:
      burning: bool

  Room:
    properties:
      burning: bool
      heat: {type: float, hidden: true}
      hot: {derive: me.heat > 150}
      smoke: {type: float, hidden: true}
      smoky: {derive: me.smoke > 0.3}
    known_to: me.watching  # From the smoke at its windows.

  Door:
    properties:
      locked: {type: bool, on_request: true}
      hot: bool
      angle: {type: float, hidden: true}
      open: {derive: me.angle > 30}
    blocks: not me.open

  Victim:
    properties:
      carrier: Firefighter | None
      outside: bool
      treated: bool
      indoors: {type: bool, hidden: true}
      health: {type: float, hidden: true}
      alive: {derive: me.health > 0}
      state:
        type: [conscious, critical, dead]
        derive: "'dead' if me.health <= 0 else 'critical' if me.health < 35 else 'conscious'"

events:
  Cry: {sensed_by: hearing, lasts: 20}
  Backdraft: {sensed_by: hearing, on_request: true, lasts: 2}

subscriptions:
  # A lock cannot be seen from across the hall: it is found by coming up to the door.
  - who: Firefighter
    to: Door
    properties: [locked]
    when: distance(me, it) < 2

actions:
  sound_alarm:
    by: Firefighter
    parameters: {engine: Engine}
    gives: engine.siren
    reach: 2
    takes: 0.5

  size_up:
    by: Firefighter
    gives: me.watching
    takes: 2

  stand_down:
    by: Firefighter
    parameters: {engine: Engine}
    gives: not engine.siren
    reach: 2

  check_in:
    by: Firefighter
    parameters: {commander: Firefighter}
    needs: not me.checked_in
    gives: me.checked_in
    reach: 3
    takes: 0.3

  check_out:
    by: Firefighter
    parameters: {commander: Firefighter}
    needs: me.checked_in
    gives: not me.checked_in
    reach: 3
    takes: 0.3

  swap:
    by: Firefighter
    parameters: {mate: Firefighter}
    gives: me.tool == old(mate.tool) and mate.tool == old(me.tool)
    reach: 1.5
    takes: 1
    joint: true

  push:
    by: Firefighter
    parameters: {door: Door}
    needs: not door.locked
    gives: door.open
    reach: 1.5
    takes: 0.5
    subscribes: {Backdraft: 0.3}  # Only whoever has a hand on the door feels the air rush in.
    handler: true

  chop:
    by: Firefighter
    parameters: {door: Door}
    needs: me.tool == 'axe' and not door.open
    gives: door.open
    reach: 1.5
    takes: 2.5
    subscribes: {Backdraft: 0.3}
    handler: true

  spray:
    by: Firefighter
    parameters: {fire: Fire}
    needs: me.tool == 'extinguisher' and fire.burning
    gives: not fire.burning
    reach: 2.5
    takes: 1.5

  mask_up:
    by: Firefighter
    parameters: {engine: Engine}
    needs: me.post is None and engine.breathing_sets > 0
    gives: me.post == 'inside'
    reach: 2
    takes: 2
    handler: true

  stand_by:
    by: Firefighter
    needs: me.post is None
    gives: me.post == 'outside'

  lift:
    by: Firefighter
    parameters: {victim: Victim}
    needs: me.post == 'inside' and me.load is None and victim.carrier is None and not victim.outside
    gives: victim.carrier == me
    reach: 1.5
    takes: 1
    handler: true

  lay_down:
    by: Firefighter
    parameters: {victim: Victim}
    needs: victim.carrier == me
    gives: me.load is None and victim.carrier is None and victim.outside == (not victim.indoors)
    takes: 0.5

  treat:
    by: Firefighter
    parameters: {victim: Victim}
    needs: victim.outside and victim.alive
    gives: victim.treated
    reach: 1.5
    takes: 3

channels:
  voice: {delay: 0.2}
  radio: {by: Firefighter, delay: 0.3}
