BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('2');
CREATE TABLE author (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	folded_name VARCHAR NOT NULL, 
	token_hash VARCHAR, 
	roster JSON NOT NULL, 
	playing INTEGER, 
	withdrawn BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (folded_name), 
	UNIQUE (token_hash), 
	FOREIGN KEY(playing) REFERENCES entrant (id)
);
CREATE TABLE draw (
	round INTEGER NOT NULL, 
	first_match BIGINT NOT NULL, 
	tables JSON NOT NULL, 
	PRIMARY KEY (round)
);
CREATE TABLE entrant (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	content_hash VARCHAR NOT NULL, 
	files JSON NOT NULL, 
	token VARCHAR, 
	withdrawn VARCHAR, 
	skipped VARCHAR, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);
INSERT INTO "entrant" VALUES(0,'cautious','5e4cf121fd13a84178e786e5d3de4761bcba82b8001baf5de97bb8d6591be788','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(1,'greedy','8153a5f7f58c148ee28bfe0f6a0525b9e46cec0901d6ecbbc65a9e1561551590','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(2,'Bartek','76653599414b52e59730ae2621950f2ef3580d8f2cbe8cb05a7cca366a6225fb','{}',NULL,NULL,NULL);
CREATE TABLE "match" (
	arrival INTEGER NOT NULL, 
	number BIGINT NOT NULL, 
	id VARCHAR NOT NULL, 
	series VARCHAR NOT NULL, 
	attempt INTEGER NOT NULL, 
	seats JSON NOT NULL, 
	totals JSON NOT NULL, 
	places JSON NOT NULL, 
	"end" VARCHAR NOT NULL, 
	fault JSON, 
	times JSON NOT NULL, 
	evidence JSON, 
	deals BLOB NOT NULL, 
	PRIMARY KEY (arrival), 
	UNIQUE (number), 
	UNIQUE (id)
);
INSERT INTO "match" VALUES(1,1,'r1t1m2','r1t1',0,'[1, 0]','[190, 230]','[2, 1]','deal_limit','null','[[19, 0.007562, 0.000683, 0.004317, 0.0], [16, 0.006561, 0.000677, 0.003242, 0.0]]','null',X'0178011DCCB10A82601440E1F3CB151A5A04878484968640A1C1C530A8416A115A8292860617977637ED0974CFF7700E7A819EA86BFB399F05183C720AC2A1E56B1FC09AD053E34B269D4959531270C7C1C6E546C6149F843D4BBD4F5C5911A9323A054F1E8B0FDD7B033378D13097485A33FEA976950AAEB6811A3B622E7FEFACD61161CB0FF0BE13F0');
INSERT INTO "match" VALUES(2,0,'r1t1m1','r1t1',0,'[0, 1]','[160, 250]','[2, 1]','deal_limit','null','[[20, 0.007847, 0.000584, 0.004277, 0.0], [19, 0.007257, 0.00065, 0.003542, 0.0]]','null',X'017801158DA10AC2501846CFD53F4C5070E04061A0C5206858B05D61E116C36061830D1414566CFA06FA06AE2C69124C3E84E0FBF80CFEE6EF7CE7B400C3084BC5A7F3C03E1DC47DEE9C492497DA9C889933C5B16443A97CC01EC167C88C901E1356646AF97B2A1ABEEF14337E29D9E6C685503CB99A81EE8E88236B7624FA5C7020654BA19EAE162CB9B67E095C145F');
INSERT INTO "match" VALUES(3,3,'r1t2m2','r1t2',0,'[2, 0]','[-90, 200]','[2, 1]','deal_limit','null','[[24, 0.008719, 0.000588, 0.004035, 0.0], [18, 0.00631, 0.000659, 0.003962, 0.0]]','null',X'0178011DCC310A82601880E1F78F2F887030B0A1412868D0C121502828B421706868115C9C74F4026DD5096C6BB0A52B74A32EA25FEE0FCF08302C9852113F5292FA0B337873C395489E2660CD893D0567AEE4EA33228415137658F8D81C7174F93F6D57619705BFD70723D07247C491C62C09980F57A857AAD663CB810D89CE19632EB8FAF7C9AE13F2');
INSERT INTO "match" VALUES(4,2,'r1t2m1','r1t2',0,'[0, 2]','[290, -50]','[1, 2]','deal_limit','null','[[17, 0.006146, 0.000602, 0.003517, 0.0], [24, 0.00809, 0.000642, 0.003506, 0.0]]','null',X'01780115CDB10A82601885E1F78F4F68E8071D822C8416C1C186A43607871A02058B1A92DABC802E41EFA0761BDABB86A62EA5FBA8AFF17038CFE901069F17DDB7FC4C788EDF9AA7DC6970C4CACD585C56CCB93064444048C4821939073694A41CC938EBEAEFD424D8E2C12EA9A0113A5A4472B99A58DB13853A6B1CFAFA11E231503965AFC65295882D3F9A1814CD');
INSERT INTO "match" VALUES(5,5,'r1t3m2','r1t3',0,'[2, 1]','[-70, -70]','[1, 1]','deal_limit','null','[[24, 0.008571, 0.000503, 0.004618, 0.0], [21, 0.008359, 0.000634, 0.004972, 0.0]]','null',X'01780115CCC10A01511840E173A75F5D4551A3CC66A226519429CAD42C58D8B9A258084BEF31DE00EBABE60DE711C66F7D4E5F001822627CBDFF44A48F11D8822F050D71F2363D84197DB6CCB9B3A38B6542C29903435A64E4AC59AAF2777C1D135425AE73D51F3C4FAC84F232A1F6811E0929631C539A2C54DDB0E2C24D952327DAFC00F8B113BB');
INSERT INTO "match" VALUES(6,4,'r1t3m1','r1t3',0,'[1, 2]','[10, 110]','[2, 1]','deal_limit','null','[[23, 0.008883, 0.000631, 0.005115, 0.0], [22, 0.007481, 0.000494, 0.004178, 0.0]]','null',X'0178010DCC310A82700046F1F737070385821C94061B84861A0A1B0283021B2207870283BA427363DDA0B141A1C14374A04EE005EA9BDFE3670186902B73C2E643BCDF72C7A2A6E1816347F6CBDC38E9E991B1E4CC8E3153BAB8A46CF03990302227D66308A87E295FAF2468DFB23B547286729E66A03ED1973193E1B16641C9853E8EE49C1511470AFE4B5314C5');
CREATE TABLE notes (
	number BIGINT NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (number), 
	FOREIGN KEY(number) REFERENCES "match" (number)
);
INSERT INTO "notes" VALUES(3,X'789C7DD22B0E80301405D1AD3435988ADEC7DFB28DA6020109C1B5DD7F089E418F3B999462700ACE6F7B69C7DD55775EA5369F837B8B61E9B10C58462C139619CB8265C5A2C88915C40C6207318458424C21B6106388358C35ECE709D630D6B02F8DFC00C099B73D');
INSERT INTO "notes" VALUES(2,X'789C7DD22B0E80301444D1AD3435980AE6F1B76CA3A9404042706DF71FC07349C65D7732312AB8677EDD72DDAFA6B8E3CCA5FA14DC5B0C4B87A5C7326019B14C58662C0B16B59C5841CC207610438825C414620B318658C358C37E3EC11AC61AF6A5916EDFE0B755');
INSERT INTO "notes" VALUES(5,X'789C7DD22B0E80301405D1AD3435988ADEC7DFB28DA6020109C1B5DD7F089E418F3B999462700ACE6F7B69C7DD55775EA5369F837B8B61E9B10C58462C139619CB8265C5A2C88915C40C6207318458424C21B6106388358C35ECE709D630D6B02F8DFC00C099B73D');
INSERT INTO "notes" VALUES(4,X'789C7DD22B0E80301444D1AD3435980AE6F1B76CA3A9404042706DF71FC07349C65D7732312AB8677EDD72DDAFA6B8E3CCA5FA14DC5B0C4B87A5C7326019B14C58662C0B16B59C5841CC207610438825C414620B318658C358C37E3EF1A5916EEB17A7F2');
CREATE TABLE seat (
	entrant INTEGER NOT NULL, 
	number BIGINT NOT NULL, 
	result VARCHAR NOT NULL, 
	PRIMARY KEY (entrant, number), 
	FOREIGN KEY(entrant) REFERENCES entrant (id), 
	FOREIGN KEY(number) REFERENCES "match" (number)
)
 WITHOUT ROWID

;
INSERT INTO "seat" VALUES(0,0,'lost');
INSERT INTO "seat" VALUES(0,1,'won');
INSERT INTO "seat" VALUES(0,2,'won');
INSERT INTO "seat" VALUES(0,3,'won');
INSERT INTO "seat" VALUES(1,1,'lost');
INSERT INTO "seat" VALUES(1,4,'lost');
INSERT INTO "seat" VALUES(1,0,'won');
INSERT INTO "seat" VALUES(1,5,'won');
INSERT INTO "seat" VALUES(2,2,'lost');
INSERT INTO "seat" VALUES(2,3,'lost');
INSERT INTO "seat" VALUES(2,4,'won');
INSERT INTO "seat" VALUES(2,5,'won');
CREATE TABLE tournament (
	id INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	created DATETIME NOT NULL, 
	seed VARCHAR NOT NULL, 
	seats INTEGER NOT NULL, 
	rules JSON NOT NULL, 
	settings JSON NOT NULL, 
	planned BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	seed_published BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "tournament" VALUES(1,'Liga Żaków: final','2026-12-31 11:48:45.642092','ec2f68e702bd2092dafc6263284d7461',2,'{"preset": "polish", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": true, "show_talon": true, "bombs": true, "four_nines": true, "final_raise": true, "first_lead_marriage": true, "must_beat": true, "claims": false, "round_to": 10, "declarer_wins_first": true, "deal_limit": 2, "marriages_cap_bids": true, "two_talons": true, "lock": 800, "sitter_ace": 50}','{"name": "Liga \u017bak\u00f3w: final", "seats": 2, "rounds": 1, "deals": "fresh", "schedule": "round-robin", "time": null, "skip_broken": false, "sandbox": true, "memory_mb": 2048, "toolchains": [], "build_network": false, "build_space_mb": 8192, "rules": {"preset": "polish", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": true, "show_talon": true, "bombs": true, "four_nines": true, "final_raise": true, "first_lead_marriage": true, "must_beat": true, "claims": false, "round_to": 10, "declarer_wins_first": true, "deal_limit": 2, "marriages_cap_bids": true, "two_talons": true, "lock": 800, "sitter_ace": 50}, "limits": {"move": 25.0, "start": 30.0, "claim": 20.0, "grace": 30.0, "absence": 600.0, "frame": 1024}, "listener": null, "bots": [{"name": "cautious", "kind": "sample", "location": "cautious", "command": [], "refusal": ""}, {"name": "greedy", "kind": "sample", "location": "greedy", "command": [], "refusal": ""}, {"name": "Bartek", "kind": "file", "location": "/contest/ladder/bots/Bartek-d58ada979507/bartek.py", "command": [], "refusal": ""}], "challengers": [], "comparison": null, "ladder": null, "qualifying": {"folder": "/contest/ladder", "everybody": [{"name": "cautious", "status": "ranked", "remark": "", "roster": {}, "rank": 1, "rating": 20.719, "version": 1}, {"name": "greedy", "status": "ranked", "remark": "", "roster": {}, "rank": 2, "rating": 15.119, "version": 1}, {"name": "Bartek", "status": "ranked", "remark": "", "roster": {"number": "012", "group": "B, evening"}, "rank": 3, "rating": 14.06, "version": 1}, {"name": "Ala", "status": "not in the final", "remark": "", "roster": {"number": "007", "group": "A"}, "rank": 4, "rating": 9.416, "version": 2}, {"name": "Celina", "status": "sent nothing", "remark": "", "roster": {"number": "023", "group": "A"}, "rank": null, "rating": null, "version": null}, {"name": "Darek", "status": "withdrawn", "remark": "", "roster": {"number": "031", "group": "B"}, "rank": null, "rating": null, "version": null}, {"name": "\u017baneta", "status": "sent nothing", "remark": "", "roster": {"number": "045", "group": "\u0141\u00f3d\u017a"}, "rank": null, "rating": null, "version": null}]}, "file": null}',6,0,0);
CREATE TABLE upload (
	id INTEGER NOT NULL, 
	author INTEGER NOT NULL, 
	arrived DATETIME NOT NULL, 
	by_organiser BOOLEAN NOT NULL, 
	kind VARCHAR NOT NULL, 
	file_name VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	state VARCHAR NOT NULL, 
	outcome VARCHAR NOT NULL, 
	evidence VARCHAR NOT NULL, 
	version INTEGER, 
	PRIMARY KEY (id), 
	FOREIGN KEY(author) REFERENCES author (id), 
	FOREIGN KEY(version) REFERENCES entrant (id)
);
CREATE TABLE version (
	entrant INTEGER NOT NULL, 
	author INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	upload INTEGER NOT NULL, 
	accepted DATETIME NOT NULL, 
	PRIMARY KEY (entrant), 
	FOREIGN KEY(entrant) REFERENCES entrant (id), 
	FOREIGN KEY(author) REFERENCES author (id), 
	FOREIGN KEY(upload) REFERENCES upload (id)
);
CREATE INDEX ix_match_end ON "match" ("end", number);
CREATE INDEX ix_seat_result ON seat (entrant, result, number);
CREATE INDEX ix_upload_state ON upload (state);
CREATE INDEX ix_upload_author ON upload (author);
CREATE UNIQUE INDEX ix_version_number ON version (author, number);
COMMIT;
