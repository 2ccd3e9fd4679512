# yaml-language-server: $schema=schemas/organisation.json
organisation: 1
name: The letter
contract: contract.yaml

things:
  gate: Gate

roles:
  lord:
    class: Person
    count: 1
    when: me.job == 'lord'
  porter:
    class: Person
    count: 1
    when: me.job == 'guard' and me.awake
    rights: [unbar]
  courier:
    class: Person
    count: 1
    when: me.job == 'courier'
    perceives: [Gate.open]
    depends: {porter: [open_up]}
    norms:
      leave the apples:
        forbid: pick
        weight: 5
        sanction: {gives: me.coins == old(me.coins) - 2}

scenes:
  at the gate:
    roles:
      courier:
        objectives:
          get_in: {with: {gate: gate}}
    patterns:
      hail: {from: courier, to: porter, says: request, about: open_up}
    landmarks:
      hailed: {said: hail}
      opened: {when: gate.open, after: hailed}
    within: 20
    overdue: {call: ring_the_bell}

  audience:
    roles:
      lord: 1
      courier:
        objectives:
          deliver: {with: {lord: lord}}
        norms:
          manners:
            oblige: bow
            when: distance(me, lord) < 3
            before: delivered
            enforce: true
            goal: pay_respects
            weight: 1
    landmarks:
      delivered: lord.has_letter
