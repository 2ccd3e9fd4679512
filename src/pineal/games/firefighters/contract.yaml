# What the characters can perceive, do and say. The handlers are in contract.py.
contract: 1

types:
  Role: [commander, opener, sprayer, rescuer]
  Tool: [axe, extinguisher]
  Post: [inside, outside]

classes:
  Firefighter:
    properties:
      tool: Tool | None
      post: Post | None
      load: Victim | None
      role: {type: Role, static: true}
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

  Door:
    properties:
      locked: {type: bool, on_request: true}
      angle: {type: float, hidden: true}
      open: {derive: me.angle > 30}
    blocks: not me.open

  Victim:
    properties:
      carrier: Firefighter | None
      outside: bool
      treated: bool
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
  swap:
    by: Firefighter
    parameters: {mate: Firefighter}
    reach: 1.5
    takes: 1
    joint: true
    handler: true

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
    needs: me.role == 'opener' and me.tool == 'axe' and not door.open
    gives: door.open
    reach: 1.5
    takes: 2.5
    subscribes: {Backdraft: 0.3}
    handler: true

  spray:
    by: Firefighter
    parameters: {fire: Fire}
    needs: me.role == 'sprayer' and me.tool == 'extinguisher' and fire.burning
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
    gives: me.load is None
    takes: 0.5
    handler: true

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
