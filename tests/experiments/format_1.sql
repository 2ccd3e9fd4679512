PRAGMA application_id = 1349403233;
PRAGMA user_version = 1;
CREATE TABLE sources (id INTEGER PRIMARY KEY, edition TEXT, files TEXT, UNIQUE (edition, files));
CREATE TABLE runs (source INTEGER, seed TEXT, settings TEXT, run TEXT, PRIMARY KEY (source, seed, settings));
INSERT INTO sources VALUES (1, 'EDITION', '{"absent.csv": null}');
INSERT INTO runs VALUES (1, '1', '{"diary": "diary.txt"}', '{"seed": 1, "settings": {"diary": "diary.txt"},
  "outcome": "success", "seconds": 1.1, "measures": {"total": 12}, "digest": "stored", "storyline": ["game"], "missed": [],
  "overdue": [], "broken": {"no cheating": 2}, "error": null, "traceback": null, "command": "pineal run dice.py --seed 1"}');
