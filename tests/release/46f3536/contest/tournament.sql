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
INSERT INTO "entrant" VALUES(0,'builder','5c65551e43411ebce734fea4936bf0a1a9fd6473389374a9ac7f0f6b4023424c','{}',NULL,NULL,NULL);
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
INSERT INTO "match" VALUES(1,1,'r1t1m2','r1t1',0,'[3, 1, 0]','[74, -40, -60]','[1, 2, 3]','deal_limit','null','[[18, 0.006146, 0.000865, 0.003147, 0.0], [19, 0.006387, 0.001043, 0.003241, 0.0], [19, 0.009211, 0.000793, 0.005488, 0.0]]','null',X'01780115CD310B01710086F1C7FF5C2809A54E31B88E5044490694AB1B4892224A069F049BC52803665FC06EF4992CBCD6B7A7DF6B0121F294B87ECBBCA66FEC8887F348E162B8716047601D4D8C04612D393214A8E390A64391360D022AF4193364C69235737C997FD5A32BF7B485C1C507FBA93ACA5DE69EB3F91857454D65556B5CB24F96913E923499E8AF27B1257FC18A8DFE7EB0C71894');
INSERT INTO "match" VALUES(2,3,'r1t2m1','r1t2',0,'[1, 3, 0]','[87, -210, 75]','[1, 3, 2]','deal_limit','null','[[17, 0.004807, 0.000373, 0.002208, 0.0], [19, 0.005473, 0.000381, 0.002559, 0.0], [16, 0.007677, 0.000685, 0.004106, 0.0]]','null',X'0178010DCEC10BC1601CC6F1EFF6362DEDC0455368AF222992223BA03187C9613BB8C81F2347E540727AE7A0DCF81BE7777FBE9F1E0558340931C512C385B5AE129818560139674E6C546E6BFAF8D8B8387874A831A4C18431B1B4152216ECD87360CB914C4C8B3A2DEE854796A6707DF36DBB2238BCC4FC889CA89F3D908DCF9C2923345D7AF227A24459CC8419379E3CF80309661845');
INSERT INTO "match" VALUES(3,5,'r1t2m3','r1t2',0,'[3, 0, 1]','[-110, 38, 54]','[1, 1, 3]','forfeit','{"seat": 2, "kind": "illegal", "detail": "chose none of the 2 legal moves"}','[[12, 0.003224, 0.000314, 0.001613, 0.0], [10, 0.004725, 0.000583, 0.002555, 0.0], [9, 0.002455, 0.00029, 0.001311, 0.0]]','{"decision": 9, "position": "position deal 2, auction, seat 2 of 3, classic rules (target = 300, bid_step = 10, high_bid_needs_marriage = false, show_talon = false, bombs = true, four_nines = false, final_raise = false, first_lead_marriage = true, must_beat = true, claims = true, round_to = 1, declarer_wins_first = false, deal_limit = 2, marriages_cap_bids = true, two_talons = true, lock = 200, sitter_ace = 50, barrel = 250, bolts = true, rospisat = true, reset_555 = true)\ntotals   -110 38 54\ncontract 110 by seat 0\nmoves    2: bid 100, 0: bid 110, 1: pass\nhand     JS JC QC JD KD 9H TH\nlegal    pass, bid 120\nseed     216691086446038", "answer": "index 2", "output": "arena: the bot chose ''bid 100'', which is not in view.legal"}',X'0178011DCC310B01710005F01F7757EA325824830C4832B0286590A42CBA643018EEABB8CD263B253E880F65E7CFABB7BDDF8B50D272F9F44C9C4F23E936967752B197ABC2D3D1BB9C471555754D435DED600641CD244165A66A16F6C65676360ED6614114FA4BD66CE8CF1F8AFB521273FBBF7E0184FE11D6');
INSERT INTO "match" VALUES(4,0,'r1t1m1','r1t1',0,'[1, 0, 3]','[71, -19, -49]','[1, 2, 3]','deal_limit','null','[[18, 0.006301, 0.001117, 0.003407, 0.0], [19, 0.008854, 0.000722, 0.005002, 0.0], [19, 0.006512, 0.000781, 0.003501, 0.0]]','null',X'01780115CE410BC1701CC6F1EFFE5B92E6B0DA65C561A224A95914078715997630490EBC9771DCCD1D27476FC2BBF12AF038FEEAFBFBF4D88045930ED76F4C68DE94B983F3F45863B871A620B52FC6A382AF36A0C680B63E7AB884CCC8981391B065CC9E09291B0E32FF6A8B5CEEC35D120C0B78C5EA1CEE324F94E663A6BA22555DB955EAD22C153E0DED59E1B1A0CF485EC6919DF41FBDAD18B5');
INSERT INTO "match" VALUES(5,2,'r1t1m3','r1t1',0,'[0, 3, 1]','[5, 100, 0]','[1, 1, 3]','forfeit','{"seat": 2, "kind": "illegal", "detail": "chose none of the 20 legal moves"}','[[5, 0.002366, 0.000499, 0.001308, 0.0], [5, 0.001525, 0.00037, 0.000717, 0.0], [3, 0.000802, 0.000291, 0.000872, 0.0]]','{"decision": 3, "position": "position deal 2, auction, seat 2 of 3, classic rules (target = 300, bid_step = 10, high_bid_needs_marriage = false, show_talon = false, bombs = true, four_nines = false, final_raise = false, first_lead_marriage = true, must_beat = true, claims = true, round_to = 1, declarer_wins_first = false, deal_limit = 2, marriages_cap_bids = true, two_talons = true, lock = 200, sitter_ace = 50, barrel = 250, bolts = true, rospisat = true, reset_555 = true)\ntotals   5 100 0\nmarks    seat 2: 1 bolt\ncontract 110 by seat 1\nmoves    2: bid 100, 0: pass, 1: bid 110\nhand     9D JD QD KD JH QH KH\nlegal    pass, bid 120, bid 130, bid 140, bid 150, bid 160, bid 170, bid 180, bid 190, bid 200, bid 210, bid 220, bid 230, bid 240, bid 250, bid 260, bid 270, bid 280, bid 290, bid 300\nseed     2473831270257311", "answer": "index 20", "output": "arena: the bot chose ''bid 100'', which is not in view.legal"}',X'017801636660606064E06160654801B2AE4C6260E054146560F0C9625062686098CBD004245D992732B13230317000D54D6498C63005A8838181198841E0342B038309931B03C3070B06068E468679401D4B1900F2D60C8B');
INSERT INTO "match" VALUES(6,4,'r1t2m2','r1t2',0,'[0, 1, 3]','[9, 197, -210]','[2, 1, 3]','deal_limit','null','[[18, 0.008049, 0.000494, 0.004831, 0.0], [18, 0.005873, 0.001102, 0.003009, 0.0], [21, 0.006059, 0.00034, 0.002612, 0.0]]','null',X'0178011DCCB10B017100C5F1EFFDEE14A2CE4019E80689A2641075D30D1775192E830CD7C53FC26260A26C18FD2BFE00FF85BFC0E4BC2C6F78BDF7B1018BA672C339E399F2C93BD8DE11C775B9F160CB8EBD799BA23665720CF1A810D0A24A48873A23C63488F1E93367C18C84A5544B6D8135D72C7FEA7189C0782F5203F7BF7A305FD396D6D5B28623C76742497AA85FCC4076C054CA8A487622FB07754319E9');
CREATE TABLE notes (
	number BIGINT NOT NULL, 
	packed BLOB NOT NULL, 
	PRIMARY KEY (number), 
	FOREIGN KEY(number) REFERENCES "match" (number)
);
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
INSERT INTO "tournament" VALUES(1,'Puchar Żaków','2026-12-31 11:46:54.474604','the release''s seed 7 of 11 in 13',3,'{"preset": "classic", "target": 300, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 1, "declarer_wins_first": false, "deal_limit": 2, "marriages_cap_bids": true, "two_talons": true, "lock": 200, "sitter_ace": 50, "barrel": 250, "bolts": true, "rospisat": true, "reset_555": true}','{"name": "Puchar \u017bak\u00f3w", "seats": 3, "rounds": 1, "deals": "fresh", "schedule": "gauntlet", "time": null, "skip_broken": true, "sandbox": false, "memory_mb": 2048, "toolchains": [], "build_network": true, "build_space_mb": 8192, "rules": {"preset": "classic", "target": 300, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 1, "declarer_wins_first": false, "deal_limit": 2, "marriages_cap_bids": true, "two_talons": true, "lock": 200, "sitter_ace": 50, "barrel": 250, "bolts": true, "rospisat": true, "reset_555": true}, "limits": {"move": 25.0, "start": 120.0, "claim": 21.0, "grace": 1.5, "absence": 3600.0, "frame": 7}, "listener": null, "bots": [{"name": "builder", "kind": "folder", "location": "/contest/builder", "command": [], "refusal": ""}, {"name": "wrong", "kind": "file", "location": "/contest/wrong.py", "command": [], "refusal": ""}, {"name": "broken", "kind": "file", "location": "/contest/broken.py", "command": [], "refusal": ""}, {"name": "commanded", "kind": "command", "location": "/contest/commanded", "command": ["python", "dice.py", "2"], "refusal": ""}], "challengers": ["wrong"], "comparison": null, "ladder": null, "qualifying": null, "file": "/contest/contest.toml"}',6,0,0);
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
