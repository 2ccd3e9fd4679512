# Who plays what, what must come about, and what is allowed. The minds say only how: an objective here is the name
# of a goal in crew.py, commander.py or others.py, and none of those is taken up unless this file hands it out.
#
#   alarm -> assess -+-> rescue -----+-> debrief
#                    +-> extinguish -+
#
# Priorities: looking round is 0 to 2, one's own job 3, an order 5, helping a mate 6, and a life 10.
organisation: 1
name: House fire
contract: contract.yaml

things:
  engine: Engine

roles:
  commander:
    class: Firefighter
    count: 1
    when: me.job == 'commander'
    knows: [crew, engine]
    rights: [sound_alarm, size_up, stand_down]
    perceives: Room.burning
    # Its own mind gives only the first of these orders. A player can give them all.
    depends:
      sprayer: {put_out: 5}
      entry_team: {search: 5, get_open: 5, rescue: 11}
      neighbour: {stand_back: 3}

  opener:
    class: Firefighter
    count: 1
    when: me.job == 'opener'
    knows: [commander, crew, engine]
    rights: chop
    perceives: [Door.locked, Door.hot]
    depends: {sprayer: {swap: 12}}

  sprayer:
    class: Firefighter
    count: 1
    when: me.job == 'sprayer'
    knows: [commander, crew, engine]
    perceives: Fire.burning
    depends: {opener: {swap: 12}}

  # The two hands are cast again, as the rescuer and the medic, once they have settled who goes in.
  hand:
    class: Firefighter
    count: ..2
    when: me.job == 'hand' and me.post is None
    knows: [commander, crew, engine]
  rescuer: {class: Firefighter, count: ..1, when: me.job == 'hand' and me.post == 'inside', perceives: Cry}
  medic: {class: Firefighter, count: ..1, when: me.job == 'hand' and me.post == 'outside'}

  casualty: {class: Victim, count: 1..}

  neighbour:
    class: Bystander
    objectives:
      report: {when: not victim.outside, with: {commander: commander}, priority: 2}
      gawp: {every: 25}

  officer:
    class: Police
    objectives:
      move_back: {when: "held(onlooker.region == 'forecourt', 2)"}
    depends: {neighbour: {stand_back: 3}}

groups:
  crew: [opener, sprayer, hand, rescuer, medic]
  tool_pair: [opener, sprayer]
  entry_team:
    roles: [opener, sprayer, rescuer]
    rights: push
    objectives:
      duck: {when: "distance(me, blast) < 4", priority: 15}
    depends: {opener: {get_open: 6}}

norms:
  no freelancing:
    about: No door is opened until the commander knows who is going in.
    for: crew
    forbid: [push, chop]
    when: "'checked in' not in reached"
    enforce: true

scenes:
  alarm:
    roles:
      commander:
        objectives: raise_alarm
      crew:
        count: 4
        objectives:
          fall_in: {after: alarm raised}
      neighbour: 0..
    patterns:
      report: {from: neighbour, to: commander, about: Victim}
    landmarks:
      alarm raised: engine.siren
      turned out: {achieved: fall_in, by: crew, everyone: true, after: alarm raised}
      victim reported: {said: report, optional: true}

  assess:
    roles:
      commander:
        objectives: take_stock
      opener:
        objectives:
          hold: {with: {tool: axe}, priority: 12}
      sprayer:
        objectives:
          hold: {with: {tool: extinguisher}, priority: 12}
      hand:
        count: ..2
        rights: [mask_up, stand_by]
        objectives:
          settle: {priority: 12}
      crew:
        count: 4
        rights: [swap, check_in]
        objectives:
          sign_in: {after: [sized up, equipped, posted], with: {commander: commander}}
    patterns:
      compare notes: {from: hand, to: hand, says: ask, about: how many rooms do you know}
    landmarks:
      sized up: commander.watching
      equipped: opener.tool == 'axe' and sprayer.tool == 'extinguisher'
      notes compared: {said: compare notes, optional: true}
      posted: all(member.post is not None for member in crew)
      checked in: {did: check_in, by: crew, everyone: true, after: [sized up, equipped, posted]}

  rescue:
    roles:
      commander:
        objectives:
          pass_on: {when: not victim.outside and not visible(victim), with: {rescuer: rescuer}}
      entry_team:
        count: 3
        rights: [lift, lay_down]
        objectives:
          search the house:
            until: all out
            parts:
              search: {when: not room.burning, every: 60, priority: 2}
              explore: {every: 60, priority: 1}
              sweep: {every: 1}
      rescuer:
        objectives:
          rescue: {when: "me.load in (None, victim)", priority: 10}
          follow_cry: {priority: 3}
      tool_pair:
        count: 2
        objectives:
          # The rescuer goes on hearsay. These two leave their own work only for someone whom they can see.
          rescue: {when: "me.load in (None, victim) and visible(victim)", priority: 10}
      opener:
        objectives:
          get_open: {priority: 3, until: all out}
      medic:
        rights: treat
      casualty: 1..
    patterns:
      tip: {from: commander, to: rescuer, about: Victim, channel: radio}
    landmarks:
      tip passed on: {said: tip, optional: true}
      victim found: {did: lift}
      all out:
        when: all(each.outside for each in casualty)
        after: victim found
        within: 45
        overdue:
          # The thermal camera. It tells the rescuer where they lie; getting to them is still up to the crew.
          brief: {rescuer: casualty}
      all treated: {when: all(each.treated for each in casualty), after: all out}
    norms:
      carry them clear:
        about: Nobody is put down in the smoke.
        for: entry_team
        forbid: lay_down
        when: victim.indoors
        enforce: true
      hot doors:
        about: Its weight holds back a search or the opener's own job, but not a mate's call or a rescue.
        for: entry_team
        forbid: [push, chop]
        when: door.hot
        weight: 4
        sanction: {gives: me.black_marks == old(me.black_marks) + 1}
      water at hand:
        for: entry_team
        permit: [push, chop]
        when: distance(sprayer, door) < 5
        over: hot doors
      prompt first aid:
        about: It is enforced so that it stays owed when late. Otherwise it would lapse, and the goal with it.
        for: medic
        oblige: treat
        each: {victim: Victim}
        when: victim.outside
        unless: victim.treated or not victim.alive
        within: 8
        enforce: true
        goal: first_aid
        weight: 8
        sanction: {gives: me.black_marks == old(me.black_marks) + 1}

  extinguish:
    roles:
      commander:
        objectives:
          order: {when: room.burning, with: {sprayer: sprayer}}
      sprayer:
        rights: spray
        objectives:
          douse: {priority: 3}
          put_out: {priority: 3}
      opener:
        objectives:
          get_open: {priority: 3, after: all out}
      tool_pair:
        count: 2
        objectives:
          find the fire:
            after: all out
            parts:
              search: {every: 60, priority: 2}
              explore: {every: 60, priority: 1}
              sweep: {every: 1}
    patterns:
      order: {from: commander, to: sprayer, says: request, about: put_out, channel: radio}
    landmarks:
      order given: {said: order, optional: true}
      water on: {did: spray}
      fire out: {when: not any(fire.burning for fire in Fire), after: water on}

  debrief:
    roles:
      commander:
        objectives:
          review: {after: checked out}
      crew:
        count: 4
        rights: check_out
        objectives:
          sign_out: {with: {commander: commander}}
    patterns:
      reports: {from: commander, to: crew, says: ask, about: what have you to report}
    landmarks:
      checked out: {did: check_out, by: crew, everyone: true}
      reports asked for: {said: reports, after: checked out, optional: true}
      stood down: {when: not engine.siren, after: checked out}

transitions:
  - {from: alarm, to: assess}
  - {from: assess, to: [rescue, extinguish]}
  - {from: [rescue, extinguish], to: debrief}
  - {from: debrief, to: end}
