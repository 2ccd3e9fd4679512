# yaml-language-server: $schema=schemas/contract.json
contract: 1

classes:
  Person:
    properties:
      job: [lord, guard, courier]
      awake: bool
      has_letter: bool
      coins: int
      hunger: {type: float, private: true}
    sight: 8
    voice: 8
    speed: 2
  Gate:
    properties:
      open: bool
    blocks: not me.open
  Tree:
    properties:
      apples: int

actions:
  unbar:
    by: Person
    parameters: {gate: Gate}
    gives: gate.open
    reach: 1.5
    takes: 2
  hand_over:
    by: Person
    parameters: {other: Person}
    needs: me.has_letter
    gives: other.has_letter and not me.has_letter
    reach: 1.5
  bow:
    by: Person
    takes: 1
    handler: false
  pick:
    by: Person
    parameters: {tree: Tree}
    needs: tree.apples > 0
    gives: me.hunger == 0
    reach: 1.5
    takes: 1
    handler: true
