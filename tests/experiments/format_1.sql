PRAGMA application_id = 1349403233;
PRAGMA user_version = 1;
CREATE TABLE runs (edition TEXT, seed TEXT, settings TEXT, run TEXT, PRIMARY KEY (edition, seed, settings));
INSERT INTO runs VALUES ('EDITION', '1', '{"diary": "diary.txt"}', '{"seed": 1, "settings": {"diary": "diary.txt"},
  "outcome": "success", "seconds": 1.1, "measures": {"total": 12}, "digest": "stored", "storyline": ["game"], "missed": [],
  "overdue": [], "broken": {"no cheating": 2}, "error": null, "traceback": null, "command": "pineal run dice.py --seed 1"}');
