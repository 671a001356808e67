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
INSERT INTO "entrant" VALUES(0,'counter','99b949a559e2ca7556752986ccd652418858072d72ce0e2437ce6a45538e2f87','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(1,'greedy','8153a5f7f58c148ee28bfe0f6a0525b9e46cec0901d6ecbbc65a9e1561551590','{}',NULL,NULL,NULL);
INSERT INTO "entrant" VALUES(2,'bold','8b57e0c6858242bbdf63d47f0484dff24f00b097ba158051b94c2377034a288e','{}',NULL,NULL,NULL);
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
INSERT INTO "match" VALUES(1,0,'r1t1m1','r1t1',0,'[0, 2]','[1000, 400]','[1, 2]','target','null','[[115, 0.044949, 0.001621, 0.01666, 0.0], [102, 0.036302, 0.001191, 0.011569, 0.0]]','null',X'0178014592C14B93711CC63F7B5DB08103071B9BF92EDED8061A13B76AE4C8C1560E5D544C9830E51D2818B80E219EACD33BD083D5A983273D447AAB43D0A083428841870E1DEAD6290AFA23827A7EEF161E7FF07D9EE7F37DBE3F0B08E0B0C716371BD7389B7A0E5E85030E79C33B4E38A3CB4F2B4698598A8C68BAC228C3D4099222CF3D29DB746832498B09A6C932A3A90069E963BC2D4D73FF740E821EFB1CF19A1EC77CE433DFF83EF08E9093CA6549FE61C6E5EF486F2BE32E17E45F927B595935AA5CF7896D1E692EB1DD63FDC91DBC003EB121352E5BA26ACA615E4E41E2D2CD88CE964F45091129B3842828A5A8A90043F284E6E61ECF763B384144DA65DB4F1AA3C11ABF5E9E7271B9A82D424AF2E8598FB5ADCBA2368CAA99AA124A9A8F2827A9166C11E495E2883F24E6BA9F632BF9C5DFA78B2E0FAEBC62C4333947723BB0E2E2AC4961D46D7147D570555D96E514560B59295B4A33BD34446DAE663AB8CAEF2F5F494CA6C1326487E2FEA36B457DB696A686A56FA807D3E4BC941BCA315D4C9051429ECB836BA5D4DA1A271F3E71EB460242CEE05A5D188A499B93C26541FD8D8AA4AE7E0BF24C89A4EFD9914F55BB6695784EF7702ECECEFB1F52FDA7CBC92DACB7212B68EB3AEBE2A969D7B6FC96C45AD695C6E59C9173523B9B0B8D89ED12C7AB696EEFBBDAD5FCA52E499F6C568AFEDF317FB328B205B9157CDFFE2532AC88DAFCD97F47396EA0');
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
INSERT INTO "seat" VALUES(0,0,'won');
INSERT INTO "seat" VALUES(2,0,'lost');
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
INSERT INTO "tournament" VALUES(1,'counter against greedy','2026-12-31 11:47:24.388468','stopped',2,'{"preset": "online", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 10, "declarer_wins_first": false, "deal_limit": 200}','{"name": "counter against greedy", "seats": 2, "rounds": 3, "deals": "duplicate", "schedule": "compare", "time": null, "skip_broken": false, "sandbox": false, "memory_mb": 2048, "toolchains": [], "build_network": true, "build_space_mb": 8192, "rules": {"preset": "online", "target": 1000, "bid_step": 10, "high_bid_needs_marriage": false, "show_talon": false, "bombs": true, "four_nines": false, "final_raise": false, "first_lead_marriage": true, "must_beat": true, "claims": true, "round_to": 10, "declarer_wins_first": false, "deal_limit": 200}, "limits": {"move": 25.0, "start": 30.0, "claim": 20.0, "grace": 30.0, "absence": 600.0, "frame": 1024}, "listener": null, "bots": [{"name": "counter", "kind": "sample", "location": "counter", "command": [], "refusal": ""}, {"name": "greedy", "kind": "sample", "location": "greedy", "command": [], "refusal": ""}, {"name": "bold", "kind": "sample", "location": "bold", "command": [], "refusal": ""}], "challengers": [], "comparison": {"margin": 0.1, "against": true, "by": "places"}, "ladder": null, "qualifying": null, "file": null}',12,0,0);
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
CREATE INDEX ix_upload_author ON upload (author);
CREATE INDEX ix_upload_state ON upload (state);
CREATE UNIQUE INDEX ix_version_number ON version (author, number);
COMMIT;
