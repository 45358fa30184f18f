-- Simulated participants of a trial run and of a study, as format version 1 stores them.
PRAGMA application_id = 1179472724;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    step INTEGER NOT NULL,
    answer TEXT NOT NULL,
    received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (participant, step)
);
INSERT INTO "answers" VALUES(1,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":1000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(1,1,'{"button":"Continue","circles":[["GREEN","RED","YELLOW"]],"fields":{},"shapes":false,"milliseconds":2000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(2,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":1000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(2,1,'{"button":"Continue","circles":[["RED","PURPLE","TEAL"]],"fields":{},"shapes":false,"milliseconds":2000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(2,2,'{"button":"Continue","circles":[],"fields":{"output":"A row of circles","task":"Yes","aids":"No"},"shapes":false,"milliseconds":3000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(2,3,'{"button":"Continue","circles":[["TEAL","PURPLE"],["BLUE"],["GREEN"],["RED"],["TEAL","YELLOW"],["TEAL","YELLOW"],["YELLOW"]],"fields":{},"shapes":false,"milliseconds":4000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(2,4,'{"button":"These are my answers","circles":[],"fields":{},"shapes":false,"milliseconds":5000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(2,5,'{"button":"Continue","circles":[],"fields":{"aid":"No","comments":"+4917012345678"},"shapes":false,"milliseconds":6000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(3,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":1000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(3,1,'{"button":"Continue","circles":[["TEAL","PURPLE","RED"]],"fields":{},"shapes":false,"milliseconds":2000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(3,2,'{"button":"Continue","circles":[],"fields":{"output":"A row of circles","task":"No","aids":"No"},"shapes":false,"milliseconds":3000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(3,3,'{"button":"Continue","circles":[["RED"]],"fields":{},"shapes":false,"milliseconds":4000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(3,4,'{"button":"Continue","circles":[["PURPLE"]],"fields":{},"shapes":false,"milliseconds":5000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(4,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":1000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(4,1,'{"button":"Continue","circles":[["BLUE","PURPLE","RED"]],"fields":{},"shapes":false,"milliseconds":2000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(4,2,'{"button":"Continue","circles":[],"fields":{"output":"A row of circles","task":"Yes","aids":"No"},"shapes":false,"milliseconds":3000}','2026-12-29 10:47:37');
INSERT INTO "answers" VALUES(4,3,'{"button":"Continue","circles":[["YELLOW","RED"],["PURPLE"],["GREEN","TEAL"],["YELLOW"],["RED"],["BLUE"],["PURPLE","PURPLE"]],"fields":{},"shapes":false,"milliseconds":4000}','2026-12-29 10:47:37');
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    phase, task, attempt, instruction, response, correct, shown_instruction, shown_response, shapes, milliseconds
);
INSERT INTO "entries" VALUES(1,1,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(2,1,'practice','',1,'','',1,'','GREEN RED YELLOW',0,2000);
INSERT INTO "entries" VALUES(3,2,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(4,2,'practice','',1,'','',1,'','RED PURPLE TEAL',0,2000);
INSERT INTO "entries" VALUES(5,2,'quiz','',1,'output','A row of circles',1,'','',0,3000);
INSERT INTO "entries" VALUES(6,2,'quiz','',1,'task','Yes',1,'','',0,3000);
INSERT INTO "entries" VALUES(7,2,'quiz','',1,'aids','No',1,'','',0,3000);
INSERT INTO "entries" VALUES(8,2,'draft','free form',1,'zup fep','BLUE RED',NULL,'blicket gazzer','TEAL PURPLE',0,4000);
INSERT INTO "entries" VALUES(9,2,'draft','free form',1,'fep','TEAL',NULL,'gazzer','BLUE',0,4000);
INSERT INTO "entries" VALUES(10,2,'draft','free form',1,'fep dax fep','GREEN',NULL,'gazzer lug gazzer','GREEN',0,4000);
INSERT INTO "entries" VALUES(11,2,'draft','free form',1,'fep dax kiki','PURPLE',NULL,'gazzer lug fep','RED',0,4000);
INSERT INTO "entries" VALUES(12,2,'draft','free form',1,'kiki dax fep','BLUE YELLOW',NULL,'fep lug gazzer','TEAL YELLOW',0,4000);
INSERT INTO "entries" VALUES(13,2,'draft','free form',1,'fep wif','BLUE YELLOW',NULL,'gazzer tufa','TEAL YELLOW',0,4000);
INSERT INTO "entries" VALUES(14,2,'draft','free form',1,'fep fep','YELLOW',NULL,'gazzer gazzer','YELLOW',0,4000);
INSERT INTO "entries" VALUES(15,2,'test','free form',1,'zup fep','BLUE RED',NULL,'blicket gazzer','TEAL PURPLE',0,5000);
INSERT INTO "entries" VALUES(16,2,'test','free form',1,'fep','TEAL',NULL,'gazzer','BLUE',0,5000);
INSERT INTO "entries" VALUES(17,2,'test','free form',1,'fep dax fep','GREEN',NULL,'gazzer lug gazzer','GREEN',0,5000);
INSERT INTO "entries" VALUES(18,2,'test','free form',1,'fep dax kiki','PURPLE',NULL,'gazzer lug fep','RED',0,5000);
INSERT INTO "entries" VALUES(19,2,'test','free form',1,'kiki dax fep','BLUE YELLOW',NULL,'fep lug gazzer','TEAL YELLOW',0,5000);
INSERT INTO "entries" VALUES(20,2,'test','free form',1,'fep wif','BLUE YELLOW',NULL,'gazzer tufa','TEAL YELLOW',0,5000);
INSERT INTO "entries" VALUES(21,2,'test','free form',1,'fep fep','YELLOW',NULL,'gazzer gazzer','YELLOW',0,5000);
INSERT INTO "entries" VALUES(22,2,'survey','',1,'aid','No',NULL,'','',0,6000);
INSERT INTO "entries" VALUES(23,2,'survey','',1,'comments','+4917012345678',NULL,'','',0,6000);
INSERT INTO "entries" VALUES(24,3,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(25,3,'practice','',1,'','',1,'','TEAL PURPLE RED',0,2000);
INSERT INTO "entries" VALUES(26,3,'quiz','',1,'output','A row of circles',1,'','',0,3000);
INSERT INTO "entries" VALUES(27,3,'quiz','',1,'task','No',1,'','',0,3000);
INSERT INTO "entries" VALUES(28,3,'quiz','',1,'aids','No',1,'','',0,3000);
INSERT INTO "entries" VALUES(29,3,'test','conflict 2',1,'dax zup','RED',NULL,'blicket sibu','RED',0,4000);
INSERT INTO "entries" VALUES(30,3,'test','conflict 1',1,'zup','RED',NULL,'sibu','PURPLE',0,5000);
INSERT INTO "entries" VALUES(31,4,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(32,4,'practice','',1,'','',1,'','BLUE PURPLE RED',0,2000);
INSERT INTO "entries" VALUES(33,4,'quiz','',1,'output','A row of circles',1,'','',0,3000);
INSERT INTO "entries" VALUES(34,4,'quiz','',1,'task','Yes',1,'','',0,3000);
INSERT INTO "entries" VALUES(35,4,'quiz','',1,'aids','No',1,'','',0,3000);
INSERT INTO "entries" VALUES(36,4,'draft','free form',1,'fep','PURPLE YELLOW',NULL,'kiki','YELLOW RED',0,4000);
INSERT INTO "entries" VALUES(37,4,'draft','free form',1,'zup fep','RED',NULL,'gazzer kiki','PURPLE',0,4000);
INSERT INTO "entries" VALUES(38,4,'draft','free form',1,'fep fep','GREEN BLUE',NULL,'kiki kiki','GREEN TEAL',0,4000);
INSERT INTO "entries" VALUES(39,4,'draft','free form',1,'fep wif','PURPLE',NULL,'kiki wif','YELLOW',0,4000);
INSERT INTO "entries" VALUES(40,4,'draft','free form',1,'fep dax kiki','YELLOW',NULL,'kiki dax zup','RED',0,4000);
INSERT INTO "entries" VALUES(41,4,'draft','free form',1,'kiki dax fep','TEAL',NULL,'zup dax kiki','BLUE',0,4000);
INSERT INTO "entries" VALUES(42,4,'draft','free form',1,'fep dax fep','RED RED',NULL,'kiki dax kiki','PURPLE PURPLE',0,4000);
CREATE TABLE participants (
    id INTEGER PRIMARY KEY,
    experiment INTEGER NOT NULL,
    recruitment_id TEXT NOT NULL COLLATE NOCASE,
    pseudonym TEXT NOT NULL,
    secret_hash BLOB NOT NULL UNIQUE,
    simulated INTEGER NOT NULL,
    consent TEXT NOT NULL,
    plan TEXT NOT NULL,
    code TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (experiment, recruitment_id)
);
INSERT INTO "participants" VALUES(1,3,'tester','pa8f0308e24b1',X'38FAF4315067442DCE85B84B5D0E6799ABD8D9E17445E57D83701ED518BE24FB',1,'This is a trial run, not for participants. The lab''s consent text will stand here.','{"experiment":3,"practice":["GREEN","RED","YELLOW"],"blocks":[{"task":"free form","shown_as":{"dax":"tufa","wif":"dax","lug":"wif","zup":"fep","fep":"lug","blicket":"blicket","kiki":"gazzer","tufa":"kiki","gazzer":"zup","RED":"GREEN","GREEN":"PURPLE","BLUE":"BLUE","YELLOW":"YELLOW","TEAL":"TEAL","PURPLE":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[],"cycles":[],"asked":[["zup","fep"],["fep"],["fep","fep"],["fep","dax","fep"],["fep","dax","kiki"],["kiki","dax","fep"],["fep","wif"]]}]}','DVXGAAQRCK','2026-12-29 10:47:37');
INSERT INTO "participants" VALUES(2,3,'anna','p13b2ebcf0796',X'6465CC28B193627EE2357D0EB0701CA6AD4D88EB1EF316BCE7D984007905AB4F',1,'Our consent text.','{"experiment":3,"practice":["RED","PURPLE","TEAL"],"blocks":[{"task":"free form","shown_as":{"dax":"lug","wif":"tufa","lug":"kiki","zup":"blicket","fep":"gazzer","blicket":"zup","kiki":"fep","tufa":"dax","gazzer":"wif","RED":"PURPLE","GREEN":"GREEN","BLUE":"TEAL","YELLOW":"YELLOW","TEAL":"BLUE","PURPLE":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[],"cycles":[],"asked":[["zup","fep"],["fep"],["fep","dax","fep"],["fep","dax","kiki"],["kiki","dax","fep"],["fep","wif"],["fep","fep"]]}]}','C1OLD','2026-12-29 10:47:37');
INSERT INTO "participants" VALUES(3,2,'anna','p13b2ebcf0796',X'64DBBEF53E653D16AED1813BFDC8CCA2067BFC3B67752B83DD8F3826FC96C3E7',1,'Our consent text.','{"experiment":2,"practice":["TEAL","PURPLE","RED"],"blocks":[{"task":"conflict 2","shown_as":{"dax":"blicket","wif":"lug","lug":"zup","zup":"sibu","fep":"yosh","blicket":"fep","kiki":"pilk","tufa":"tufa","gazzer":"modi","toma":"wif","modi":"bosa","zav":"dax","pilk":"vunt","norp":"jick","bosa":"zav","jick":"norp","vunt":"gazzer","sibu":"toma","kreb":"kreb","yosh":"kiki","RED":"RED","GREEN":"YELLOW","BLUE":"BROWN","YELLOW":"ORANGE","TEAL":"BLUE","PURPLE":"PURPLE","ORANGE":"TEAL","BROWN":"GREEN"},"pool":["RED","GREEN"],"study":[[["dax"],["RED"]],[["wif"],["GREEN"]]],"cycles":[],"asked":[["dax","zup"]]},{"task":"conflict 1","shown_as":{"dax":"dax","wif":"fep","lug":"modi","zup":"sibu","fep":"zup","blicket":"pilk","kiki":"blicket","tufa":"lug","gazzer":"vunt","toma":"gazzer","modi":"kreb","zav":"toma","pilk":"wif","norp":"yosh","bosa":"norp","jick":"jick","vunt":"kiki","sibu":"zav","kreb":"bosa","yosh":"tufa","RED":"PURPLE","GREEN":"ORANGE","BLUE":"BROWN","YELLOW":"RED","TEAL":"TEAL","PURPLE":"YELLOW","ORANGE":"BLUE","BROWN":"GREEN"},"pool":["RED","GREEN"],"study":[[["dax"],["RED"]],[["wif"],["GREEN"]]],"cycles":[],"asked":[["zup"]]},{"task":"catch 2","shown_as":{"dax":"sibu","wif":"yosh","lug":"zav","zup":"toma","fep":"dax","blicket":"zup","kiki":"blicket","tufa":"gazzer","gazzer":"vunt","toma":"kreb","modi":"norp","zav":"bosa","pilk":"lug","norp":"pilk","bosa":"modi","jick":"wif","vunt":"kiki","sibu":"fep","kreb":"jick","yosh":"tufa","RED":"RED","GREEN":"TEAL","BLUE":"GREEN","YELLOW":"ORANGE","TEAL":"PURPLE","PURPLE":"YELLOW","ORANGE":"BLUE","BROWN":"BROWN"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["lug"],["BLUE"]],[["wif"],["GREEN"]],[["dax"],["RED"]]],"cycles":[],"asked":[["wif"]]},{"task":"exclusivity 2 2","shown_as":{"dax":"yosh","wif":"wif","lug":"modi","zup":"zup","fep":"dax","blicket":"toma","kiki":"jick","tufa":"tufa","gazzer":"kiki","toma":"vunt","modi":"lug","zav":"fep","pilk":"sibu","norp":"zav","bosa":"norp","jick":"gazzer","vunt":"pilk","sibu":"blicket","kreb":"bosa","yosh":"kreb","RED":"ORANGE","GREEN":"YELLOW","BLUE":"RED","YELLOW":"PURPLE","TEAL":"BROWN","PURPLE":"TEAL","ORANGE":"BLUE","BROWN":"GREEN"},"pool":["RED","GREEN"],"study":[[["wif"],["RED"]],[["dax"],["RED"]],[["lug"],["RED"]]],"cycles":[],"asked":[["zup"]]},{"task":"catch 1","shown_as":{"dax":"fep","wif":"gazzer","lug":"jick","zup":"bosa","fep":"wif","blicket":"kreb","kiki":"pilk","tufa":"tufa","gazzer":"vunt","toma":"zav","modi":"lug","zav":"sibu","pilk":"dax","norp":"zup","bosa":"modi","jick":"kiki","vunt":"blicket","sibu":"yosh","kreb":"norp","yosh":"toma","RED":"TEAL","GREEN":"PURPLE","BLUE":"BLUE","YELLOW":"YELLOW","TEAL":"ORANGE","PURPLE":"BROWN","ORANGE":"RED","BROWN":"GREEN"},"pool":["RED","GREEN"],"study":[[["dax"],["RED"]],[["wif"],["GREEN"]]],"cycles":[],"asked":[["dax"]]},{"task":"exclusivity 2 0","shown_as":{"dax":"kiki","wif":"toma","lug":"lug","zup":"gazzer","fep":"sibu","blicket":"zav","kiki":"bosa","tufa":"tufa","gazzer":"dax","toma":"kreb","modi":"norp","zav":"vunt","pilk":"yosh","norp":"zup","bosa":"wif","jick":"pilk","vunt":"modi","sibu":"jick","kreb":"fep","yosh":"blicket","RED":"PURPLE","GREEN":"YELLOW","BLUE":"BROWN","YELLOW":"GREEN","TEAL":"ORANGE","PURPLE":"BLUE","ORANGE":"TEAL","BROWN":"RED"},"pool":["RED","GREEN"],"study":[[["dax"],["RED"]]],"cycles":[],"asked":[["zup"]]},{"task":"exclusivity 2 1","shown_as":{"dax":"vunt","wif":"fep","lug":"kreb","zup":"gazzer","fep":"jick","blicket":"norp","kiki":"kiki","tufa":"modi","gazzer":"tufa","toma":"zup","modi":"sibu","zav":"bosa","pilk":"dax","norp":"lug","bosa":"zav","jick":"pilk","vunt":"toma","sibu":"wif","kreb":"blicket","yosh":"yosh","RED":"ORANGE","GREEN":"BROWN","BLUE":"TEAL","YELLOW":"RED","TEAL":"YELLOW","PURPLE":"BLUE","ORANGE":"PURPLE","BROWN":"GREEN"},"pool":["RED","GREEN"],"study":[[["dax"],["RED"]],[["wif"],["RED"]]],"cycles":[],"asked":[["zup"]]},{"task":"exclusivity 6 1","shown_as":{"dax":"yosh","wif":"jick","lug":"sibu","zup":"kiki","fep":"tufa","blicket":"kreb","kiki":"zav","tufa":"gazzer","gazzer":"toma","toma":"wif","modi":"zup","zav":"blicket","pilk":"dax","norp":"norp","bosa":"vunt","jick":"bosa","vunt":"fep","sibu":"pilk","kreb":"modi","yosh":"lug","RED":"BROWN","GREEN":"PURPLE","BLUE":"TEAL","YELLOW":"BLUE","TEAL":"ORANGE","PURPLE":"GREEN","ORANGE":"YELLOW","BROWN":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["dax"],["RED"]],[["wif"],["RED"]]],"cycles":[],"asked":[["zup"]]},{"task":"concatenation 2","shown_as":{"dax":"norp","wif":"yosh","lug":"dax","zup":"zav","fep":"tufa","blicket":"vunt","kiki":"pilk","tufa":"toma","gazzer":"blicket","toma":"zup","modi":"sibu","zav":"gazzer","pilk":"fep","norp":"jick","bosa":"modi","jick":"wif","vunt":"kiki","sibu":"kreb","kreb":"lug","yosh":"bosa","RED":"GREEN","GREEN":"ORANGE","BLUE":"BLUE","YELLOW":"RED","TEAL":"BROWN","PURPLE":"YELLOW","ORANGE":"TEAL","BROWN":"PURPLE"},"pool":["RED","GREEN"],"study":[[["wif"],["GREEN"]],[["dax"],["RED"]]],"cycles":[],"asked":[["wif","dax","dax"]]},{"task":"concatenation 1","shown_as":{"dax":"jick","wif":"fep","lug":"dax","zup":"zup","fep":"bosa","blicket":"kreb","kiki":"vunt","tufa":"modi","gazzer":"norp","toma":"lug","modi":"toma","zav":"gazzer","pilk":"zav","norp":"kiki","bosa":"sibu","jick":"yosh","vunt":"pilk","sibu":"tufa","kreb":"wif","yosh":"blicket","RED":"BROWN","GREEN":"PURPLE","BLUE":"GREEN","YELLOW":"ORANGE","TEAL":"TEAL","PURPLE":"YELLOW","ORANGE":"RED","BROWN":"BLUE"},"pool":["RED","GREEN"],"study":[[["wif"],["GREEN"]],[["dax"],["RED"]]],"cycles":[],"asked":[["dax","wif"]]},{"task":"conflict 3","shown_as":{"dax":"pilk","wif":"fep","lug":"blicket","zup":"toma","fep":"kreb","blicket":"wif","kiki":"jick","tufa":"tufa","gazzer":"bosa","toma":"zup","modi":"lug","zav":"zav","pilk":"vunt","norp":"yosh","bosa":"modi","jick":"kiki","vunt":"dax","sibu":"sibu","kreb":"norp","yosh":"gazzer","RED":"RED","GREEN":"BROWN","BLUE":"GREEN","YELLOW":"BLUE","TEAL":"TEAL","PURPLE":"ORANGE","ORANGE":"PURPLE","BROWN":"YELLOW"},"pool":["RED","GREEN"],"study":[[["wif"],["GREEN"]],[["dax"],["RED"]]],"cycles":[],"asked":[["dax","zup","wif"]]},{"task":"exclusivity 6 2","shown_as":{"dax":"kiki","wif":"wif","lug":"zup","zup":"gazzer","fep":"bosa","blicket":"zav","kiki":"kreb","tufa":"vunt","gazzer":"jick","toma":"fep","modi":"norp","zav":"tufa","pilk":"modi","norp":"dax","bosa":"pilk","jick":"blicket","vunt":"lug","sibu":"sibu","kreb":"toma","yosh":"yosh","RED":"BROWN","GREEN":"TEAL","BLUE":"RED","YELLOW":"GREEN","TEAL":"YELLOW","PURPLE":"BLUE","ORANGE":"PURPLE","BROWN":"ORANGE"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["wif"],["RED"]],[["dax"],["RED"]],[["lug"],["RED"]]],"cycles":[],"asked":[["zup"]]},{"task":"exclusivity 6 0","shown_as":{"dax":"wif","wif":"vunt","lug":"bosa","zup":"kreb","fep":"lug","blicket":"toma","kiki":"pilk","tufa":"sibu","gazzer":"modi","toma":"fep","modi":"dax","zav":"norp","pilk":"yosh","norp":"zup","bosa":"blicket","jick":"zav","vunt":"tufa","sibu":"gazzer","kreb":"jick","yosh":"kiki","RED":"PURPLE","GREEN":"BROWN","BLUE":"RED","YELLOW":"ORANGE","TEAL":"BLUE","PURPLE":"GREEN","ORANGE":"TEAL","BROWN":"YELLOW"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["dax"],["RED"]]],"cycles":[],"asked":[["zup"]]},{"task":"concatenation 3","shown_as":{"dax":"fep","wif":"blicket","lug":"norp","zup":"vunt","fep":"zup","blicket":"dax","kiki":"wif","tufa":"tufa","gazzer":"jick","toma":"sibu","modi":"yosh","zav":"modi","pilk":"gazzer","norp":"toma","bosa":"zav","jick":"kiki","vunt":"bosa","sibu":"kreb","kreb":"lug","yosh":"pilk","RED":"RED","GREEN":"TEAL","BLUE":"BLUE","YELLOW":"ORANGE","TEAL":"GREEN","PURPLE":"PURPLE","ORANGE":"BROWN","BROWN":"YELLOW"},"pool":["RED","GREEN"],"study":[[["dax"],["RED","RED","RED"]],[["wif"],["GREEN","GREEN"]]],"cycles":[],"asked":[["dax","wif"]]}]}','C1OLD','2026-12-29 10:47:37');
INSERT INTO "participants" VALUES(4,3,'ben','p71aa9a9a0b63',X'1862235D5B6AACE9F0CE1DF11F2B88CB6C574B5A731C533BAC756795FD15E5C9',1,'Our consent text.','{"experiment":3,"practice":["BLUE","PURPLE","RED"],"blocks":[{"task":"free form","shown_as":{"dax":"dax","wif":"wif","lug":"lug","zup":"gazzer","fep":"kiki","blicket":"tufa","kiki":"zup","tufa":"fep","gazzer":"blicket","RED":"PURPLE","GREEN":"GREEN","BLUE":"TEAL","YELLOW":"RED","TEAL":"BLUE","PURPLE":"YELLOW"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[],"cycles":[],"asked":[["fep"],["zup","fep"],["fep","fep"],["fep","wif"],["fep","dax","kiki"],["kiki","dax","fep"],["fep","dax","fep"]]}]}','C1OLD','2026-12-29 10:47:37');
CREATE TABLE study (pseudonym_key BLOB NOT NULL);
INSERT INTO "study" VALUES(X'99BB9A85345A193082C9C48DC5700F4CE6FB65C6DFD967F3835EFD22247739AF');
CREATE INDEX entries_of ON entries (participant);
COMMIT;
