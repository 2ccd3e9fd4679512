contract: 1
about: Two firefighters each hold the tool that the other needs. Lengths are in cells.

classes:
  Firefighter:
    properties:
      role: [opener, sprayer]
      tool: [axe, hose]
    sight: 8
    voice: 10
    speed: 2
  Door:
    properties: {open: bool}
    blocks: not me.open
  Fire:
    properties: {burning: bool}

actions:
  chop:
    by: Firefighter
    parameters: {door: Door}
    needs: me.tool == 'axe' and not door.open
    gives: door.open
    reach: 1.5
    takes: 2
    handler: true
  spray:
    by: Firefighter
    parameters: {fire: Fire}
    needs: me.tool == 'hose'
    gives: not fire.burning
    reach: 1.5
    takes: 3
    handler: true
  swap:
    by: Firefighter
    parameters: {mate: Firefighter}
    reach: 1.5
    joint: true
    handler: true
