-- Two simulated participants, as format version 1 stores them.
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
INSERT INTO "answers" VALUES(1,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:45');
INSERT INTO "answers" VALUES(1,1,'{"button":"Continue","circles":[["RED","TEAL","GREEN"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(1,2,'{"button":"Continue","circles":[],"fields":{"output":"A row of circles","task":"Yes","aids":"No"},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(1,3,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(1,4,'{"button":"Continue","circles":[["RED","YELLOW"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(1,5,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(1,6,'{"button":"Continue","circles":[["BLUE","RED"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(1,7,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(1,8,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(2,0,'{"button":"Continue","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(2,1,'{"button":"Continue","circles":[["YELLOW","TEAL","RED"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(2,2,'{"button":"Continue","circles":[],"fields":{"output":"A row of circles","task":"Yes","aids":"No"},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(2,3,'{"button":"Continue","circles":[["PURPLE"],["BLUE"],["BLUE"],["RED","RED"],["RED"],["PURPLE","PURPLE"],["TEAL","YELLOW"]],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(2,4,'{"button":"These are my answers","circles":[],"fields":{},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
INSERT INTO "answers" VALUES(2,5,'{"button":"Continue","circles":[],"fields":{"aid":"No","comments":"=1+1"},"shapes":false,"milliseconds":0}','2026-12-25 23:29:46');
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,
    participant INTEGER NOT NULL REFERENCES participants ON DELETE CASCADE,
    phase, task, attempt, instruction, response, correct, shown_instruction, shown_response, shapes, milliseconds
);
INSERT INTO "entries" VALUES(1,1,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(2,1,'practice','',1,'','',1,'','RED TEAL GREEN',0,0);
INSERT INTO "entries" VALUES(3,1,'quiz','',1,'output','A row of circles',1,'','',0,0);
INSERT INTO "entries" VALUES(4,1,'quiz','',1,'task','Yes',1,'','',0,0);
INSERT INTO "entries" VALUES(5,1,'quiz','',1,'aids','No',1,'','',0,0);
INSERT INTO "entries" VALUES(6,1,'study','kiki',1,'dax kiki lug','BLUE RED',1,'fep tufa lug','RED YELLOW',0,0);
INSERT INTO "entries" VALUES(7,1,'study','kiki',1,'lug kiki wif','GREEN BLUE',1,'lug tufa blicket','BLUE RED',0,0);
INSERT INTO "entries" VALUES(8,2,'consent','',1,'','',NULL,'','',0,0);
INSERT INTO "entries" VALUES(9,2,'practice','',1,'','',1,'','YELLOW TEAL RED',0,0);
INSERT INTO "entries" VALUES(10,2,'quiz','',1,'output','A row of circles',1,'','',0,0);
INSERT INTO "entries" VALUES(11,2,'quiz','',1,'task','Yes',1,'','',0,0);
INSERT INTO "entries" VALUES(12,2,'quiz','',1,'aids','No',1,'','',0,0);
INSERT INTO "entries" VALUES(13,2,'draft','free form',1,'kiki dax fep','YELLOW',NULL,'tufa fep zup','PURPLE',0,0);
INSERT INTO "entries" VALUES(14,2,'draft','free form',1,'fep dax fep','GREEN',NULL,'zup fep zup','BLUE',0,0);
INSERT INTO "entries" VALUES(15,2,'draft','free form',1,'fep wif','GREEN',NULL,'zup blicket','BLUE',0,0);
INSERT INTO "entries" VALUES(16,2,'draft','free form',1,'fep dax kiki','BLUE BLUE',NULL,'zup fep tufa','RED RED',0,0);
INSERT INTO "entries" VALUES(17,2,'draft','free form',1,'fep fep','BLUE',NULL,'zup zup','RED',0,0);
INSERT INTO "entries" VALUES(18,2,'draft','free form',1,'zup fep','YELLOW YELLOW',NULL,'kiki zup','PURPLE PURPLE',0,0);
INSERT INTO "entries" VALUES(19,2,'draft','free form',1,'fep','TEAL RED',NULL,'zup','TEAL YELLOW',0,0);
INSERT INTO "entries" VALUES(20,2,'test','free form',1,'kiki dax fep','YELLOW',NULL,'tufa fep zup','PURPLE',0,0);
INSERT INTO "entries" VALUES(21,2,'test','free form',1,'fep dax fep','GREEN',NULL,'zup fep zup','BLUE',0,0);
INSERT INTO "entries" VALUES(22,2,'test','free form',1,'fep wif','GREEN',NULL,'zup blicket','BLUE',0,0);
INSERT INTO "entries" VALUES(23,2,'test','free form',1,'fep dax kiki','BLUE BLUE',NULL,'zup fep tufa','RED RED',0,0);
INSERT INTO "entries" VALUES(24,2,'test','free form',1,'fep fep','BLUE',NULL,'zup zup','RED',0,0);
INSERT INTO "entries" VALUES(25,2,'test','free form',1,'zup fep','YELLOW YELLOW',NULL,'kiki zup','PURPLE PURPLE',0,0);
INSERT INTO "entries" VALUES(26,2,'test','free form',1,'fep','TEAL RED',NULL,'zup','TEAL YELLOW',0,0);
INSERT INTO "entries" VALUES(27,2,'survey','',1,'aid','No',NULL,'','',0,0);
INSERT INTO "entries" VALUES(28,2,'survey','',1,'comments','=1+1',NULL,'','',0,0);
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
INSERT INTO "participants" VALUES(1,1,'sim','pb2264444a810',X'0C6E3BC0C59EC7DB5AC80085CF61325B7722636490C9C1D137809A9802DF7EBF',1,'Consent','{"experiment":1,"practice":["RED","TEAL","GREEN"],"blocks":[{"task":"kiki","shown_as":{"dax":"fep","wif":"blicket","lug":"lug","zup":"kiki","fep":"zup","blicket":"gazzer","kiki":"tufa","tufa":"dax","gazzer":"wif","RED":"YELLOW","GREEN":"BLUE","BLUE":"RED","YELLOW":"PURPLE","TEAL":"TEAL","PURPLE":"GREEN"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["dax"],["RED"]],[["lug"],["BLUE"]],[["wif"],["GREEN"]],[["zup"],["YELLOW"]],[["lug","kiki","wif"],["GREEN","BLUE"]],[["dax","kiki","lug"],["BLUE","RED"]]],"cycles":[[["dax","kiki","lug"],["lug","kiki","wif"]],[["lug","kiki","wif"],["dax","kiki","lug"]],[["dax","kiki","lug"],["lug","kiki","wif"]]],"asked":[["wif","kiki","zup"],["zup","kiki","dax"],["dax","kiki","lug"]]},{"task":"blicket","shown_as":{"dax":"fep","wif":"blicket","lug":"lug","zup":"kiki","fep":"zup","blicket":"gazzer","kiki":"tufa","tufa":"dax","gazzer":"wif","RED":"YELLOW","GREEN":"BLUE","BLUE":"RED","YELLOW":"PURPLE","TEAL":"TEAL","PURPLE":"GREEN"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["lug"],["BLUE"]],[["wif"],["GREEN"]],[["zup"],["YELLOW"]],[["dax"],["RED"]],[["lug","blicket","wif"],["BLUE","GREEN","BLUE"]],[["wif","blicket","dax"],["GREEN","RED","GREEN"]]],"cycles":[[["lug","blicket","wif"],["wif","blicket","dax"]],[["wif","blicket","dax"],["lug","blicket","wif"]],[["lug","blicket","wif"],["wif","blicket","dax"]]],"asked":[["zup","blicket","lug"],["wif","blicket","dax"],["dax","blicket","zup"]]},{"task":"fep","shown_as":{"dax":"fep","wif":"blicket","lug":"lug","zup":"kiki","fep":"zup","blicket":"gazzer","kiki":"tufa","tufa":"dax","gazzer":"wif","RED":"YELLOW","GREEN":"BLUE","BLUE":"RED","YELLOW":"PURPLE","TEAL":"TEAL","PURPLE":"GREEN"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["dax"],["RED"]],[["zup"],["YELLOW"]],[["lug"],["BLUE"]],[["wif"],["GREEN"]],[["lug","fep"],["BLUE","BLUE","BLUE"]],[["dax","fep"],["RED","RED","RED"]]],"cycles":[[["dax","fep"],["lug","fep"]],[["lug","fep"],["dax","fep"]],[["lug","fep"],["dax","fep"]]],"asked":[["zup","fep"],["dax","fep"]]},{"task":"compositions","shown_as":{"dax":"fep","wif":"blicket","lug":"lug","zup":"kiki","fep":"zup","blicket":"gazzer","kiki":"tufa","tufa":"dax","gazzer":"wif","RED":"YELLOW","GREEN":"BLUE","BLUE":"RED","YELLOW":"PURPLE","TEAL":"TEAL","PURPLE":"GREEN"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[[["dax"],["RED"]],[["wif"],["GREEN"]],[["lug"],["BLUE"]],[["zup"],["YELLOW"]],[["lug","fep"],["BLUE","BLUE","BLUE"]],[["dax","fep"],["RED","RED","RED"]],[["lug","blicket","wif"],["BLUE","GREEN","BLUE"]],[["wif","blicket","dax"],["GREEN","RED","GREEN"]],[["lug","kiki","wif"],["GREEN","BLUE"]],[["dax","kiki","lug"],["BLUE","RED"]],[["lug","fep","kiki","wif"],["GREEN","BLUE","BLUE","BLUE"]],[["wif","kiki","dax","blicket","lug"],["RED","BLUE","RED","GREEN"]],[["lug","kiki","wif","fep"],["GREEN","GREEN","GREEN","BLUE"]],[["wif","blicket","dax","kiki","lug"],["BLUE","GREEN","RED","GREEN"]]],"cycles":[[["lug","kiki","wif","fep"],["wif","blicket","dax","kiki","lug"],["dax","fep"],["dax","kiki","lug"],["lug","blicket","wif"],["wif","kiki","dax","blicket","lug"],["lug","fep"],["lug","kiki","wif"],["lug","fep","kiki","wif"],["wif","blicket","dax"]],[["wif","kiki","dax","blicket","lug"],["lug","fep","kiki","wif"],["lug","kiki","wif"],["lug","blicket","wif"],["wif","blicket","dax"],["wif","blicket","dax","kiki","lug"],["lug","fep"],["dax","kiki","lug"],["lug","kiki","wif","fep"],["dax","fep"]],[["lug","kiki","wif","fep"],["wif","kiki","dax","blicket","lug"],["lug","fep"],["dax","kiki","lug"],["lug","fep","kiki","wif"],["lug","kiki","wif"],["lug","blicket","wif"],["wif","blicket","dax","kiki","lug"],["wif","blicket","dax"],["dax","fep"]]],"asked":[["zup","blicket","wif","kiki","dax","fep"],["lug","kiki","wif"],["zup","fep","kiki","lug"],["wif","blicket","dax"],["zup","blicket","zup","kiki","zup","fep"],["lug","kiki","wif","blicket","zup"],["wif","kiki","zup","fep"]]}]}','RRTNKZNWUU','2026-12-25 23:29:45');
INSERT INTO "participants" VALUES(2,3,'sim','pb2264444a810',X'4B8EF7E7B82D5618B9598DDE1743EB7ED0A963FC41E943CB89FA0AEC7D10A173',1,'Consent','{"experiment":3,"practice":["YELLOW","TEAL","RED"],"blocks":[{"task":"free form","shown_as":{"dax":"fep","wif":"blicket","lug":"lug","zup":"kiki","fep":"zup","blicket":"gazzer","kiki":"tufa","tufa":"dax","gazzer":"wif","RED":"YELLOW","GREEN":"BLUE","BLUE":"RED","YELLOW":"PURPLE","TEAL":"TEAL","PURPLE":"GREEN"},"pool":["RED","GREEN","BLUE","YELLOW","TEAL","PURPLE"],"study":[],"cycles":[],"asked":[["kiki","dax","fep"],["fep","dax","fep"],["fep","wif"],["fep","dax","kiki"],["fep","fep"],["zup","fep"],["fep"]]}]}','KQSPWWRPFJ','2026-12-25 23:29:46');
CREATE TABLE study (pseudonym_key BLOB NOT NULL);
INSERT INTO "study" VALUES(X'1885B2F3AC6FC78B94093AD1C46856B572DD1F05013A407206F44CB2D1B9706F');
CREATE INDEX entries_of ON entries (participant);
COMMIT;
