PRAGMA application_id = 1179472724;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE answers (
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    step INTEGER NOT NULL,
    answer TEXT NOT NULL,
    received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (participant, step)
);
INSERT INTO "answers" VALUES(1,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,1,'{"button":"Continue","circles":[["TEAL","YELLOW","PURPLE"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,2,'{"button":"Continue","circles":[],"fields":{"output":"A row of circles","task":"Yes","aids":"No"},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,3,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,4,'{"button":"Continue","circles":[["PURPLE","GREEN","PURPLE"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,5,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,6,'{"button":"Continue","circles":[["BLUE","PURPLE","BLUE"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,7,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,8,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:00');
INSERT INTO "answers" VALUES(1,9,'{"button":"Continue","circles":[["YELLOW","BLUE","YELLOW"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(1,10,'{"button":"Continue","circles":[["GREEN","YELLOW","GREEN"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(1,11,'{"button":"Continue","circles":[["PURPLE","GREEN","PURPLE"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(2,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(2,1,'{"button":"Continue","circles":[["RED","PURPLE","TEAL"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(2,2,'{"button":"Continue","circles":[],"fields":{"output":"A row of circles","task":"Yes","aids":"No"},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(2,3,'{"button":"Continue","circles":[["TEAL","PURPLE"],["BLUE"],["GREEN"],["RED"],["TEAL","YELLOW"],["TEAL","YELLOW"],["YELLOW"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(2,4,'{"button":"These are my answers","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
INSERT INTO "answers" VALUES(2,5,'{"button":"Continue","circles":[],"fields":{"aid":"No","comments":"=1+1"},"shapes":false,"milliseconds":0}','2026-12-31 06:54:01');
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    phase, task, attempt, instruction, response, correct, shown_instruction, shown_response, shapes, milliseconds
);
INSERT INTO "entries" VALUES(1,1,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(2,1,'practice','',1,'','',1,'','TEAL YELLOW PURPLE',0,0);
INSERT INTO "entries" VALUES(3,1,'quiz','',1,'output','A row of circles',1,'','',0,0);
INSERT INTO "entries" VALUES(4,1,'quiz','',1,'task','Yes',1,'','',0,0);
INSERT INTO "entries" VALUES(5,1,'quiz','',1,'aids','No',1,'','',0,0);
INSERT INTO "entries" VALUES(6,1,'study','blicket',1,'wif blicket dax','GREEN RED GREEN',1,'dax blicket tufa','PURPLE GREEN PURPLE',0,0);
INSERT INTO "entries" VALUES(7,1,'study','blicket',1,'lug blicket wif','BLUE GREEN BLUE',1,'wif blicket dax','BLUE PURPLE BLUE',0,0);
INSERT INTO "entries" VALUES(8,1,'test','blicket',1,'zup blicket lug','YELLOW BLUE YELLOW',1,'fep blicket wif','YELLOW BLUE YELLOW',0,0);
INSERT INTO "entries" VALUES(9,1,'test','blicket',1,'dax blicket zup','RED YELLOW RED',1,'tufa blicket fep','GREEN YELLOW GREEN',0,0);
INSERT INTO "entries" VALUES(10,1,'catch','blicket',1,'wif blicket dax','GREEN RED GREEN',1,'dax blicket tufa','PURPLE GREEN PURPLE',0,0);
INSERT INTO "entries" VALUES(11,2,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(12,2,'practice','',1,'','',1,'','RED PURPLE TEAL',0,0);
INSERT INTO "entries" VALUES(13,2,'quiz','',1,'output','A row of circles',1,'','',0,0);
INSERT INTO "entries" VALUES(14,2,'quiz','',1,'task','Yes',1,'','',0,0);
INSERT INTO "entries" VALUES(15,2,'quiz','',1,'aids','No',1,'','',0,0);
INSERT INTO "entries" VALUES(16,2,'draft','free form',1,'zup fep','BLUE RED',NULL,'blicket gazzer','TEAL PURPLE',0,0);
INSERT INTO "entries" VALUES(17,2,'draft','free form',1,'fep','TEAL',NULL,'gazzer','BLUE',0,0);
INSERT INTO "entries" VALUES(18,2,'draft','free form',1,'fep dax fep','GREEN',NULL,'gazzer lug gazzer','GREEN',0,0);
INSERT INTO "entries" VALUES(19,2,'draft','free form',1,'fep dax kiki','PURPLE',NULL,'gazzer lug fep','RED',0,0);
INSERT INTO "entries" VALUES(20,2,'draft','free form',1,'kiki dax fep','BLUE YELLOW',NULL,'fep lug gazzer','TEAL YELLOW',0,0);
INSERT INTO "entries" VALUES(21,2,'draft','free form',1,'fep wif','BLUE YELLOW',NULL,'gazzer tufa','TEAL YELLOW',0,0);
INSERT INTO "entries" VALUES(22,2,'draft','free form',1,'fep fep','YELLOW',NULL,'gazzer gazzer','YELLOW',0,0);
INSERT INTO "entries" VALUES(23,2,'test','free form',1,'zup fep','BLUE RED',NULL,'blicket gazzer','TEAL PURPLE',0,0);
INSERT INTO "entries" VALUES(24,2,'test','free form',1,'fep','TEAL',NULL,'gazzer','BLUE',0,0);
INSERT INTO "entries" VALUES(25,2,'test','free form',1,'fep dax fep','GREEN',NULL,'gazzer lug gazzer','GREEN',0,0);
INSERT INTO "entries" VALUES(26,2,'test','free form',1,'fep dax kiki','PURPLE',NULL,'gazzer lug fep','RED',0,0);
INSERT INTO "entries" VALUES(27,2,'test','free form',1,'kiki dax fep','BLUE YELLOW',NULL,'fep lug gazzer','TEAL YELLOW',0,0);
INSERT INTO "entries" VALUES(28,2,'test','free form',1,'fep wif','BLUE YELLOW',NULL,'gazzer tufa','TEAL YELLOW',0,0);
INSERT INTO "entries" VALUES(29,2,'test','free form',1,'fep fep','YELLOW',NULL,'gazzer gazzer','YELLOW',0,0);
INSERT INTO "entries" VALUES(30,2,'survey','',1,'aid','No',NULL,'','',0,0);
INSERT INTO "entries" VALUES(31,2,'survey','',1,'comments','=1+1',NULL,'','',0,0);
CREATE TABLE exports (path BLOB PRIMARY KEY);
INSERT INTO "exports" VALUES(X'7061727469636970616E74732E637376');
CREATE TABLE participants (
    id INTEGER PRIMARY KEY,
    experiment INTEGER NOT NULL,
    recruitment_id TEXT NOT NULL COLLATE NOCASE,
    pseudonym TEXT NOT NULL,
    secret_hash BLOB NOT NULL,
    simulated INTEGER NOT NULL,
    consent TEXT NOT NULL,
    plan TEXT NOT NULL,
    code TEXT NOT NULL,
    started TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    trial INTEGER NOT NULL,
    study_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    UNIQUE (secret_hash, trial),
    UNIQUE (recruitment_id, experiment, trial)
);
INSERT INTO "participants" VALUES(1,1,'anna','p46889ac6935f',X'E1EC26C4369EBA1A3CBD5F4893C3940C5DE961308DE3ED7E3149DD7253C8C133',1,'Our consent text.','{"experiment":1,"practice":["TEAL","YELLOW","PURPLE"],"blocks":[{"task":"blicket","shown_as":{"dax":"tufa","wif":"dax","lug":"wif","zup":"fep","fep":"lug","blicket":"blicket","kiki":"gazzer","tufa":"kiki","gazzer":"zup","RED":"GREEN","GREEN":"PURPLE","BLUE":"BLUE","YELLOW":"YELLOW","TEAL":"TEAL","PURPLE":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["dax"],["RED"]],[["wif"],["GREEN"]],[["zup"],["YELLOW"]],[["lug"],["BLUE"]],[["lug","blicket","wif"],["BLUE","GREEN","BLUE"]],[["wif","blicket","dax"],["GREEN","RED","GREEN"]]],"cycles":[[["wif","blicket","dax"],["lug","blicket","wif"]],[["wif","blicket","dax"],["lug","blicket","wif"]],[["wif","blicket","dax"],["lug","blicket","wif"]]],"asked":[["zup","blicket","lug"],["dax","blicket","zup"],["wif","blicket","dax"]]},{"task":"fep","shown_as":{"dax":"tufa","wif":"dax","lug":"wif","zup":"fep","fep":"lug","blicket":"blicket","kiki":"gazzer","tufa":"kiki","gazzer":"zup","RED":"GREEN","GREEN":"PURPLE","BLUE":"BLUE","YELLOW":"YELLOW","TEAL":"TEAL","PURPLE":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["lug"],["BLUE"]],[["zup"],["YELLOW"]],[["wif"],["GREEN"]],[["dax"],["RED"]],[["lug","fep"],["BLUE","BLUE","BLUE"]],[["dax","fep"],["RED","RED","RED"]]],"cycles":[[["dax","fep"],["lug","fep"]],[["dax","fep"],["lug","fep"]],[["lug","fep"],["dax","fep"]]],"asked":[["zup","fep"],["lug","fep"]]},{"task":"kiki","shown_as":{"dax":"tufa","wif":"dax","lug":"wif","zup":"fep","fep":"lug","blicket":"blicket","kiki":"gazzer","tufa":"kiki","gazzer":"zup","RED":"GREEN","GREEN":"PURPLE","BLUE":"BLUE","YELLOW":"YELLOW","TEAL":"TEAL","PURPLE":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["lug"],["BLUE"]],[["dax"],["RED"]],[["zup"],["YELLOW"]],[["wif"],["GREEN"]],[["lug","kiki","wif"],["GREEN","BLUE"]],[["dax","kiki","lug"],["BLUE","RED"]]],"cycles":[[["dax","kiki","lug"],["lug","kiki","wif"]],[["dax","kiki","lug"],["lug","kiki","wif"]],[["lug","kiki","wif"],["dax","kiki","lug"]]],"asked":[["wif","kiki","zup"],["lug","kiki","wif"],["zup","kiki","dax"]]},{"task":"compositions","shown_as":{"dax":"tufa","wif":"dax","lug":"wif","zup":"fep","fep":"lug","blicket":"blicket","kiki":"gazzer","tufa":"kiki","gazzer":"zup","RED":"GREEN","GREEN":"PURPLE","BLUE":"BLUE","YELLOW":"YELLOW","TEAL":"TEAL","PURPLE":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["dax"],["RED"]],[["zup"],["YELLOW"]],[["wif"],["GREEN"]],[["lug"],["BLUE"]],[["lug","fep"],["BLUE","BLUE","BLUE"]],[["dax","fep"],["RED","RED","RED"]],[["lug","blicket","wif"],["BLUE","GREEN","BLUE"]],[["wif","blicket","dax"],["GREEN","RED","GREEN"]],[["lug","kiki","wif"],["GREEN","BLUE"]],[["dax","kiki","lug"],["BLUE","RED"]],[["lug","fep","kiki","wif"],["GREEN","BLUE","BLUE","BLUE"]],[["wif","kiki","dax","blicket","lug"],["RED","BLUE","RED","GREEN"]],[["lug","kiki","wif","fep"],["GREEN","GREEN","GREEN","BLUE"]],[["wif","blicket","dax","kiki","lug"],["BLUE","GREEN","RED","GREEN"]]],"cycles":[[["wif","blicket","dax","kiki","lug"],["dax","kiki","lug"],["wif","blicket","dax"],["dax","fep"],["wif","kiki","dax","blicket","lug"],["lug","blicket","wif"],["lug","kiki","wif","fep"],["lug","fep","kiki","wif"],["lug","kiki","wif"],["lug","fep"]],[["lug","kiki","wif","fep"],["dax","kiki","lug"],["wif","blicket","dax","kiki","lug"],["lug","kiki","wif"],["lug","fep"],["wif","kiki","dax","blicket","lug"],["lug","fep","kiki","wif"],["dax","fep"],["lug","blicket","wif"],["wif","blicket","dax"]],[["lug","kiki","wif"],["lug","fep"],["wif","blicket","dax","kiki","lug"],["dax","kiki","lug"],["lug","kiki","wif","fep"],["wif","kiki","dax","blicket","lug"],["wif","blicket","dax"],["lug","blicket","wif"],["lug","fep","kiki","wif"],["dax","fep"]]],"asked":[["zup","blicket","zup","kiki","zup","fep"],["zup","blicket","wif","kiki","dax","fep"],["zup","fep","kiki","lug"],["lug","kiki","wif","blicket","zup"],["lug","fep","kiki","wif"],["wif","blicket","dax"],["wif","kiki","zup","fep"]]}]}','C2OLD','2026-12-31 06:54:00',0,'','');
INSERT INTO "participants" VALUES(2,3,'ben','p4a3840371f11',X'1862235D5B6AACE9F0CE1DF11F2B88CB6C574B5A731C533BAC756795FD15E5C9',1,'Our consent text.','{"experiment":3,"practice":["RED","PURPLE","TEAL"],"blocks":[{"task":"free form","shown_as":{"dax":"lug","wif":"tufa","lug":"kiki","zup":"blicket","fep":"gazzer","blicket":"zup","kiki":"fep","tufa":"dax","gazzer":"wif","RED":"PURPLE","GREEN":"GREEN","BLUE":"TEAL","YELLOW":"YELLOW","TEAL":"BLUE","PURPLE":"RED"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[],"cycles":[],"asked":[["zup","fep"],["fep"],["fep","dax","fep"],["fep","dax","kiki"],["kiki","dax","fep"],["fep","wif"],["fep","fep"]]}]}','C2OLD','2026-12-31 06:54:01',0,'','');
CREATE TABLE study (first_format INTEGER NOT NULL);
INSERT INTO "study" VALUES(2);
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    consent TEXT,
    code TEXT,
    since TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "terms" VALUES(1,'Our consent text.','C2OLD','2026-12-31 06:54:00');
CREATE TABLE withdrawn (experiment INTEGER NOT NULL, pseudonym TEXT NOT NULL);
INSERT INTO "withdrawn" VALUES(3,'p9b2a445236f1');
CREATE INDEX entries_of ON entries (participant);
COMMIT;
