BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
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
INSERT INTO "entrant" VALUES(0,'veteran','11fb70dfb761a78f661b0348fa43ed33e3da872bd3f3e97e65f84b5a373408f9','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(1,'builder','8a84a73abda093f344318c53f632b3374f6dde16b7ae439c1e8813bfdd0749f2','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(2,'cautious','d201efc207b3bb0ce1d49e26c310b367519012069eb4962a768355c46fe73d53','{}',NULL,NULL,NULL);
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
INSERT INTO "match" VALUES(1,2,'r1t2m1','r1t2',0,'[0, 2]','[210, 220]','[2, 1]','deal_limit','null','[[27, 0.040757, 0.004662], [26, 0.023049, 0.003121]]','null',X'0178011DCC310B016100C6F1FFBD758350EFE08A9C8D3028B91B0CD43B501645510C0665C070F90A06DB0DC61BD84C3E9741661FC093ED797A9E7E06F00849E8718C022EE907EBE0CE83336FB3A74D873263BA6C98E85BC0E25322479D1A3143A6CCE8B3C4B1D6EE5165C793EBB74992CFD41D37592F7352B604F2C2BF75A025B5C2568ACF40CE42DF2273568C68F0032673166C');
INSERT INTO "match" VALUES(2,0,'r1t1m1','r1t1',0,'[0, 1]','[220, -100]','[1, 2]','deal_limit','null','[[26, 0.045877, 0.003494], [26, 0.016739, 0.001404]]','null',X'0178011DCC410A01610086E1D7DF286A9429EA9799A24C59585014358A1AC5C262165316D42C1CC2929CC07E9CC221E61E0E2037E063FD7EDF6380126D4EE49F2288B1CF071D2ADC3973339E6A1387903E19135C6658E6F82C19B262CB4EEB8401296B0E927ED6512FFBBA527891EA829C0B6F53576B50A6474B5AA04F973123A65489A869B721FE8B097B795F0CA2157C');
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
INSERT INTO "tournament" VALUES(1,'Tournament','2026-12-26 07:55:00.549616','sandboxed 1, built 2, gauntlet 3',2,'{"preset": "online", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 10, "declarer_wins_first": false, "deal_limit": 2}','{"bots": [{"name": "veteran", "kind": "file", "location": "/contest/veteran.py", "command": []}, {"name": "builder", "kind": "folder", "location": "/contest/builder", "command": []}, {"name": "cautious", "kind": "sample", "location": "cautious", "command": []}], "name": "Tournament", "seats": 2, "rounds": 3, "deals": "duplicate", "schedule": "gauntlet", "rules": {"preset": "online", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 10, "declarer_wins_first": false, "deal_limit": 2}, "limits": {"move": 25.0, "start": 30.0, "claim": 20.0, "grace": 30.0, "absence": 600.0, "frame": 1024}, "listener": null, "comparison": null, "challengers": ["veteran"], "time": null, "skip_broken": false, "sandbox": true, "memory_mb": 2048, "file": "/contest/sandboxed.toml"}',12,0,0);
CREATE INDEX ix_match_end ON "match" ("end", number);
CREATE INDEX ix_seat_result ON seat (entrant, result, number);
COMMIT;
