contract: 1
classes:
  Person:
    properties: {awake: bool, gold: int, secret: {type: int, private: true}}
    sight: 10
    voice: 10
    speed: 2
  Mole:
    speed: 1
  Gate:
    properties: {open: bool, trapped: {type: bool, hidden: true}, rusty: bool}
  Chest:
    properties: {full: bool}
actions:
  unbar: {by: Person, parameters: {gate: Gate}, gives: gate.open}
  loot: {by: Person, parameters: {chest: Chest}, gives: not chest.full}
  bow: {by: Person, handler: false}
channels:
  horn: {by: Person, says: [tell]}
