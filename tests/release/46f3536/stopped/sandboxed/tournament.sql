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
INSERT INTO "entrant" VALUES(0,'veteran','488c866b1dda045651727bdc5009f853104b4cb5324128ab4e926df10893c67e','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(1,'builder','5c65551e43411ebce734fea4936bf0a1a9fd6473389374a9ac7f0f6b4023424c','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(2,'cautious','5e4cf121fd13a84178e786e5d3de4761bcba82b8001baf5de97bb8d6591be788','{}',NULL,NULL,NULL);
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
INSERT INTO "match" VALUES(1,2,'r1t2m1','r1t2',0,'[0, 2]','[210, 220]','[2, 1]','deal_limit','null','[[27, 0.047854, 0.009867, 0.032428, 0.0], [19, 0.012278, 0.001716, 0.004725, 0.0]]','null',X'0178011DCC310B016100C6F1FFBD758350EFE08A9C8D3028B91B0CD43B501645510C0665C070F90A06DB0DC61BD84C3E9741661FC093ED797A9E7E06F00849E8718C022EE907EBE0CE83336FB3A74D873263BA6C98E85BC0E25322479D1A3143A6CCE8B3C4B1D6EE5165C793EBB74992CFD41D37592F7352B604F2C2BF75A025B5C2568ACF40CE42DF2273568C68F0032673166C');
INSERT INTO "match" VALUES(2,0,'r1t1m1','r1t1',0,'[0, 1]','[220, -100]','[1, 2]','deal_limit','null','[[26, 0.040902, 0.003168, 0.032285, 0.0], [26, 0.031085, 0.00384, 0.009919, 0.0]]','null',X'0178011DCC410A01610086E1D7DF286A9429EA9799A24C59585014358A1AC5C262165316D42C1CC2929CC07E9CC221E61E0E2037E063FD7EDF6380126D4EE49F2288B1CF071D2ADC3973339E6A1387903E19135C6658E6F82C19B262CB4EEB8401296B0E927ED6512FFBBA527891EA829C0B6F53576B50A6474B5AA04F973123A65489A869B721FE8B097B795F0CA2157C');
CREATE TABLE notes (
	number BIGINT NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (number), 
	FOREIGN KEY(number) REFERENCES "match" (number)
);
INSERT INTO "notes" VALUES(2,X'789C8B8E36D05130D65150CA494D4CC9CC4B578AD551000959600A59620A191A601133C42286C50643132C626658C4CC31C58CB0D861648A450C456F2C0041313F4F');
INSERT INTO "notes" VALUES(0,X'789C6DCF3B0A80301006E1AB2CA953647FDF670929028A08E2FD4BB1949DF6AB666A2DD9A66CE93EFA7E3D676AD93E9A232D91D6485B247730810D60D0E610E750E790E7D0A70206CD826641B34630F8D0EFA3BD3D916944');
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
INSERT INTO "seat" VALUES(0,2,'lost');
INSERT INTO "seat" VALUES(0,0,'won');
INSERT INTO "seat" VALUES(1,0,'lost');
INSERT INTO "seat" VALUES(2,2,'won');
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
INSERT INTO "tournament" VALUES(1,'Tournament','2026-12-31 11:47:16.573835','sandboxed 1, built 2, gauntlet 3',2,'{"preset": "online", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 10, "declarer_wins_first": false, "deal_limit": 2}','{"name": "Tournament", "seats": 2, "rounds": 3, "deals": "duplicate", "schedule": "gauntlet", "time": null, "skip_broken": false, "sandbox": true, "memory_mb": 2048, "toolchains": [], "build_network": true, "build_space_mb": 8192, "rules": {"preset": "online", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 10, "declarer_wins_first": false, "deal_limit": 2}, "limits": {"move": 25.0, "start": 30.0, "claim": 20.0, "grace": 30.0, "absence": 600.0, "frame": 1024}, "listener": null, "bots": [{"name": "veteran", "kind": "file", "location": "/contest/veteran.py", "command": [], "refusal": ""}, {"name": "builder", "kind": "folder", "location": "/contest/builder", "command": [], "refusal": ""}, {"name": "cautious", "kind": "sample", "location": "cautious", "command": [], "refusal": ""}], "challengers": ["veteran"], "comparison": null, "ladder": null, "qualifying": null, "file": "/contest/sandboxed.toml"}',12,0,0);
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
