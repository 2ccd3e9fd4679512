contract: 1
about: A yard in which the clients' scenarios play.

classes:
  Worker:
    properties: {name: str, load: int}
    sight: 20
    voice: 20
    speed: 2
  Crate:
    properties: {label: str, open: bool, weight: float}
  Foreman: {placeless: true, commands: it == 'ann'}

events:
  Bang:
    properties: {what: str}
    lasts: 10

actions:
  work:
    by: Worker
    parameters: {how: str}
    handler: true
  unseal:
    by: Worker
    parameters: {crate: Crate}
    gives: crate.open
