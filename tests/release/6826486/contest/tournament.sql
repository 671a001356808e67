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
INSERT INTO "entrant" VALUES(0,'builder','8a84a73abda093f344318c53f632b3374f6dde16b7ae439c1e8813bfdd0749f2','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(1,'wrong','d884644c8adc424a181009fc19dd7a2f5fa2879dd33cd69d03d703e7841eb17d','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(2,'broken','6ba0d4508c148ba047aeaba40a6605765bb9b91c8e48690f9501c55a4b7d3868','{}',NULL,NULL,'exited with status 1 before its Hello');
INSERT INTO "entrant" VALUES(3,'commanded','cdaadc8a6324032b9cba6d26e26b963ca00cd3ca6386be97fc2c9b9b95357642','{"/contest/commanded/dice.py": "a2f7b35c5112823be7517a29ca3f43e3df1d939ad8e5c3e25e9605d042c35110"}',NULL,NULL,NULL);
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
INSERT INTO "match" VALUES(1,0,'r1t1m1','r1t1',0,'[1, 0, 3]','[71, -19, -49]','[1, 2, 3]','deal_limit','null','[[18, 0.007214, 0.000771], [19, 0.007478, 0.000702], [19, 0.00801, 0.000773]]','null',X'01780115CE410BC1701CC6F1EFFE5B92E6B0DA65C561A224A95914078715997630490EBC9771DCCD1D27476FC2BBF12AF038FEEAFBFBF4D88045930ED76F4C68DE94B983F3F45863B871A620B52FC6A382AF36A0C680B63E7AB884CCC8981391B065CC9E09291B0E32FF6A8B5CEEC35D120C0B78C5EA1CEE324F94E663A6BA22555DB955EAD22C153E0DED59E1B1A0CF485EC6919DF41FBDAD18B5');
INSERT INTO "match" VALUES(2,3,'r1t2m1','r1t2',0,'[1, 3, 0]','[87, -210, 75]','[1, 3, 2]','deal_limit','null','[[17, 0.006112, 0.000394], [19, 0.00712, 0.000418], [16, 0.008982, 0.003495]]','null',X'0178010DCEC10BC1601CC6F1EFF6362DEDC0455368AF222992223BA03187C9613BB8C81F2347E540727AE7A0DCF81BE7777FBE9F1E0558340931C512C385B5AE129818560139674E6C546E6BFAF8D8B8387874A831A4C18431B1B4152216ECD87360CB914C4C8B3A2DEE854796A6707DF36DBB2238BCC4FC889CA89F3D908DCF9C2923345D7AF227A24459CC8419379E3CF80309661845');
INSERT INTO "match" VALUES(3,1,'r1t1m2','r1t1',0,'[3, 1, 0]','[74, -40, -60]','[1, 2, 3]','deal_limit','null','[[18, 0.007661, 0.000792], [19, 0.008041, 0.000803], [19, 0.007707, 0.000726]]','null',X'01780115CD310B01710086F1C7FF5C2809A54E31B88E5044490694AB1B4892224A069F049BC52803665FC06EF4992CBCD6B7A7DF6B0121F294B87ECBBCA66FEC8887F348E162B8716047601D4D8C04612D393214A8E390A64391360D022AF4193364C69235737C997FD5A32BF7B485C1C507FBA93ACA5DE69EB3F91857454D65556B5CB24F96913E923499E8AF27B1257FC18A8DFE7EB0C71894');
INSERT INTO "match" VALUES(4,4,'r1t2m2','r1t2',0,'[0, 1, 3]','[9, 197, -210]','[2, 1, 3]','deal_limit','null','[[18, 0.006643, 0.000429], [18, 0.006978, 0.000452], [21, 0.008396, 0.000488]]','null',X'0178011DCCB10B017100C5F1EFFDEE14A2CE4019E80689A2641075D30D1775192E830CD7C53FC26260A26C18FD2BFE00FF85BFC0E4BC2C6F78BDF7B1018BA672C339E399F2C93BD8DE11C775B9F160CB8EBD799BA23665720CF1A810D0A24A48873A23C63488F1E93367C18C84A5544B6D8135D72C7FEA7189C0782F5203F7BF7A305FD396D6D5B28623C76742497AA85FCC4076C054CA8A487622FB07754319E9');
INSERT INTO "match" VALUES(5,2,'r1t1m3','r1t1',0,'[0, 3, 1]','[5, 100, 0]','[1, 1, 3]','forfeit','{"seat": 2, "kind": "illegal", "detail": "chose none of the 30 legal moves"}','[[5, 0.002483, 0.000718], [5, 0.002468, 0.000686], [3, 0.001763, 0.000752]]','{"decision": 3, "position": "position deal 2, auction, seat 2 of 3, classic rules\ntotals   5 100 0\ncontract 110 by seat 1\nmoves    2: bid 100, 0: pass, 1: bid 110\nhand     9D JD QD KD JH QH KH\nlegal    pass, bid 120, bid 130, bid 140, bid 150, bid 160, bid 170, bid 180, bid 190, bid 200, bid 210, bid 220, bid 230, bid 240, bid 250, bid 260, bid 270, bid 280, bid 290, bid 300, bid 310, bid 320, bid 330, bid 340, bid 350, bid 360, bid 370, bid 380, bid 390, bid 400", "answer": "index 30", "output": "arena: the bot chose ''bid 100'', which is not in view.legal"}',X'017801636660606064E06160654801B2AE4C6260E054146560F0C9625062686098CBD004245D992732B13230317000D54D6498C63005A8838181198841E0342B038309931B03C3070B06068E468679401D4B1900F2D60C8B');
INSERT INTO "match" VALUES(6,5,'r1t2m3','r1t2',0,'[3, 0, 1]','[-110, 38, 54]','[1, 1, 3]','forfeit','{"seat": 2, "kind": "illegal", "detail": "chose none of the 30 legal moves"}','[[12, 0.005073, 0.000619], [10, 0.003972, 0.000543], [9, 0.004113, 0.000895]]','{"decision": 9, "position": "position deal 2, auction, seat 2 of 3, classic rules\ntotals   -110 38 54\ncontract 110 by seat 0\nmoves    2: bid 100, 0: bid 110, 1: pass\nhand     JS JC QC JD KD 9H TH\nlegal    pass, bid 120, bid 130, bid 140, bid 150, bid 160, bid 170, bid 180, bid 190, bid 200, bid 210, bid 220, bid 230, bid 240, bid 250, bid 260, bid 270, bid 280, bid 290, bid 300, bid 310, bid 320, bid 330, bid 340, bid 350, bid 360, bid 370, bid 380, bid 390, bid 400", "answer": "index 30", "output": "arena: the bot chose ''bid 100'', which is not in view.legal"}',X'0178011DCC310B01710005F01F7757EA325824830C4832B0286590A42CBA643018EEABB8CD263B253E880F65E7CFABB7BDDF8B50D272F9F44C9C4F23E936967752B197ABC2D3D1BB9C471555754D435DED600641CD244165A66A16F6C65676360ED6614114FA4BD66CE8CF1F8AFB521273FBBF7E0184FE11D6');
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
INSERT INTO "seat" VALUES(0,1,'lost');
INSERT INTO "seat" VALUES(0,3,'lost');
INSERT INTO "seat" VALUES(0,4,'lost');
INSERT INTO "seat" VALUES(0,2,'void');
INSERT INTO "seat" VALUES(0,5,'void');
INSERT INTO "seat" VALUES(1,2,'forfeited');
INSERT INTO "seat" VALUES(1,5,'forfeited');
INSERT INTO "seat" VALUES(1,1,'lost');
INSERT INTO "seat" VALUES(1,0,'won');
INSERT INTO "seat" VALUES(1,3,'won');
INSERT INTO "seat" VALUES(1,4,'won');
INSERT INTO "seat" VALUES(3,0,'lost');
INSERT INTO "seat" VALUES(3,3,'lost');
INSERT INTO "seat" VALUES(3,4,'lost');
INSERT INTO "seat" VALUES(3,2,'void');
INSERT INTO "seat" VALUES(3,5,'void');
INSERT INTO "seat" VALUES(3,1,'won');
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
INSERT INTO "tournament" VALUES(1,'Puchar Żaków','2026-12-26 07:54:40.021700','the release''s seed 7 of 11 in 13',3,'{"preset": "classic", "target": 300, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 1, "declarer_wins_first": false, "deal_limit": 2}','{"bots": [{"name": "builder", "kind": "folder", "location": "/contest/builder", "command": []}, {"name": "wrong", "kind": "file", "location": "/contest/wrong.py", "command": []}, {"name": "broken", "kind": "file", "location": "/contest/broken.py", "command": []}, {"name": "commanded", "kind": "command", "location": "/contest/commanded", "command": ["python", "dice.py", "2"]}], "name": "Puchar \u017bak\u00f3w", "seats": 3, "rounds": 1, "deals": "fresh", "schedule": "gauntlet", "rules": {"preset": "classic", "target": 300, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 1, "declarer_wins_first": false, "deal_limit": 2}, "limits": {"move": 25.0, "start": 120.0, "claim": 21.0, "grace": 1.5, "absence": 3600.0, "frame": 7}, "listener": null, "comparison": null, "challengers": ["wrong"], "time": null, "skip_broken": true, "sandbox": false, "memory_mb": 2048, "file": "/contest/contest.toml"}',6,0,0);
CREATE INDEX ix_match_end ON "match" ("end", number);
CREATE INDEX ix_seat_result ON seat (entrant, result, number);
COMMIT;
