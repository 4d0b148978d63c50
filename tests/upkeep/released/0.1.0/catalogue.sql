PRAGMA journal_mode = WAL;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE facts (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "facts" VALUES('id','c707fa64');
INSERT INTO "facts" VALUES('index','laptop:/tmp/library/framegrep-c707fa64.index');
CREATE TABLE files (
	location BLOB NOT NULL, 
	video_id INTEGER NOT NULL, 
	stamp TEXT, 
	sidecars JSON, 
	PRIMARY KEY (location), 
	FOREIGN KEY(video_id) REFERENCES videos (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES(X'2F746D702F66696C6D732F6E6577732E6D7034',1,'1958:1798910877368990454:1798910877368990454','["news.en.srt"]');
INSERT INTO "files" VALUES(X'75706C6F6164732F323862363631646239373231363030662FE6B8A1E8BDAE2E6D7034',2,'8492:1798910877707190062:1798910877709830559',NULL);
INSERT INTO "files" VALUES(X'2F746D702F66696C6D732F656D7074792E6D7034',3,NULL,NULL);
CREATE TABLE hosts (
	host_id TEXT NOT NULL, 
	location BLOB NOT NULL, 
	metadata JSON NOT NULL, 
	has_document BOOLEAN NOT NULL, 
	waiting BOOLEAN NOT NULL, 
	PRIMARY KEY (host_id), 
	FOREIGN KEY(location) REFERENCES files (location) ON DELETE CASCADE
);
CREATE TABLE jobs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	location BLOB NOT NULL, 
	stamp TEXT NOT NULL, 
	options JSON NOT NULL, 
	state TEXT NOT NULL, 
	error TEXT, 
	was_read BOOLEAN NOT NULL, 
	priority INTEGER NOT NULL, 
	weight BIGINT NOT NULL, 
	created DOUBLE NOT NULL, 
	finished DOUBLE, 
	FOREIGN KEY(location) REFERENCES files (location) ON DELETE CASCADE, 
	UNIQUE (location)
);
INSERT INTO "jobs" VALUES(1,X'2F746D702F66696C6D732F6E6577732E6D7034','1958:1798910877368990454:1798910877368990454 47:1798910877372313213:1798910877372313213','{}','done',NULL,1,10,1958,1.79891087748411154746e+09,1.79891087766144585607e+09);
INSERT INTO "jobs" VALUES(2,X'75706C6F6164732F323862363631646239373231363030662FE6B8A1E8BDAE2E6D7034','8492:1798910877707190062:1798910877709830559','{}','done',NULL,1,10,8492,1.79891087771046710016e+09,1.7989108785579836368e+09);
INSERT INTO "jobs" VALUES(3,X'2F746D702F66696C6D732F656D7074792E6D7034','0:1798910877372313213:1798910877372313213','{"region": null, "start": 0.0, "end": null}','failed','the file is empty',0,0,0,1.79891087771604490279e+09,1.7989108785681855679e+09);
CREATE TABLE lines (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	video_id INTEGER NOT NULL, 
	source TEXT NOT NULL, 
	line JSON NOT NULL, 
	correction JSON, 
	doubt DOUBLE, 
	FOREIGN KEY(video_id) REFERENCES videos (id) ON DELETE CASCADE
);
INSERT INTO "lines" VALUES(1,1,'picture','{"text": "HBR", "start": 0.0, "end": 60.0, "kind": "graphics", "role": "logo", "language": "en", "confidence": 0.9, "box": [1180, 20, 1260, 60]}','{"hidden": true}',NULL);
INSERT INTO "lines" VALUES(2,1,'picture','{"text": "The ferry leaves at five", "start": 1.0, "end": 3.0, "kind": "graphics", "role": "subtitle", "language": "en", "confidence": 0.98, "box": [400, 640, 880, 676]}',NULL,NULL);
INSERT INTO "lines" VALUES(3,1,'picture','{"text": "\u6e21\u8f6e\u4e94\u70b9\u51fa\u53d1", "start": 1.04, "end": 3.0, "kind": "graphics", "role": "subtitle", "language": "zh", "confidence": 0.98, "box": [400, 600, 880, 636]}',NULL,NULL);
INSERT INTO "lines" VALUES(4,1,'picture','{"text": "Tide tables", "start": 4.0, "end": 20.0, "kind": "graphics", "role": "title", "language": "en", "confidence": 0.99, "box": [300, 60, 900, 140]}','{"text": "Tide timetable", "role": "lower_third"}',NULL);
INSERT INTO "lines" VALUES(5,1,'picture','{"text": "BAKERY", "start": 5.0, "end": 7.0, "kind": "scene", "role": null, "language": "en", "confidence": 0.8, "box": [100, 200, 320, 340], "quad": [[100, 300], [300, 200], [320, 240], [120, 340]]}',NULL,0.8);
INSERT INTO "lines" VALUES(6,1,'picture','{"text": "Storm warning", "start": 8.0, "end": 12.0, "kind": "graphics", "role": "ticker", "language": "en", "confidence": 0.95, "box": [400, 680, 800, 712], "path": [{"t": 8.0, "box": [1280, 680, 1680, 712]}, {"t": 10.0, "box": [400, 680, 800, 712]}, {"t": 12.0, "box": [-400, 680, 0, 712]}]}',NULL,NULL);
INSERT INTO "lines" VALUES(7,1,'sidecar','{"text": "Gulls overhead", "start": 0.0, "end": 0.3, "kind": "graphics", "role": "subtitle", "language": "en", "confidence": 1.0, "source": "sidecar"}',NULL,NULL);
INSERT INTO "lines" VALUES(8,2,'picture','{"text": "Ferry at noon", "start": 0.2, "end": 1.0, "kind": "graphics", "role": "subtitle", "language": "en", "confidence": 1.0, "box": [148, 220, 330, 260]}',NULL,NULL);
CREATE TABLE outbox (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	video_id INTEGER NOT NULL
);
CREATE TABLE tasks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	job_id INTEGER, 
	step TEXT NOT NULL, 
	data JSON NOT NULL, 
	result JSON, 
	state TEXT NOT NULL, 
	priority INTEGER NOT NULL, 
	weight BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	due DOUBLE NOT NULL, 
	worker TEXT, 
	lease TEXT, 
	progress DOUBLE NOT NULL, 
	FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "tasks" VALUES(4,3,'open','{"again": false, "transcript": null}',NULL,'held',0,0,1,1.79891090856396746637e+09,'laptop@13115-6df246',NULL,0.0);
CREATE TABLE videos (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	checksum TEXT, 
	path TEXT NOT NULL, 
	present BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	error TEXT, 
	title TEXT NOT NULL, 
	collection TEXT NOT NULL, 
	metadata JSON NOT NULL, 
	added DOUBLE NOT NULL, 
	options JSON, 
	summary JSON, 
	line_count INTEGER NOT NULL, 
	revision INTEGER NOT NULL, 
	UNIQUE (checksum)
);
INSERT INTO "videos" VALUES(1,'023afefe5dfdd8bf4885622ee9a9c8ab06508c8cdf183351e17d517073b69f54','/tmp/films/news.mp4',1,'done',NULL,'Morning news','news','{"year": 1999}',1.798910877482224226e+09,'{"preset": "balanced", "detector": null, "reader": "neural", "binariser": null, "lang": ["en", "zh"], "region": null, "start": 0.0, "end": null, "models": null}','{"version": 1, "video": {"path": "/tmp/films/news.mp4", "duration": 60.0, "width": 1280, "height": 720, "offset": 0.5, "fps": 25.0, "timecode": "10:00:00:00", "checksum": "023afefe5dfdd8bf4885622ee9a9c8ab06508c8cdf183351e17d517073b69f54"}, "lines": [], "unread": [{"start": 58.0, "end": 60.0, "reason": "the file is cut off"}], "notes": [], "made_by": {}, "sidecars": 1, "sidecar_notes": []}',7,4);
INSERT INTO "videos" VALUES(2,'3ada656a8243abb18714a636a0a5f8c4bb2caf18620c177620b4ede60ae92105','uploads/28b661db9721600f/渡轮.mp4',1,'done',NULL,'','','{}',1.79891087770987582201e+09,'{"preset": "balanced", "detector": null, "reader": "neural", "binariser": null, "lang": ["en", "zh"], "region": null, "start": 0.0, "end": null, "models": null}','{"version": 1, "video": {"path": "/tmp/library/uploads/28b661db9721600f/\u6e21\u8f6e.mp4", "duration": 1.4, "width": 480, "height": 270, "offset": 0.0, "fps": 10.0, "timecode": null, "checksum": "3ada656a8243abb18714a636a0a5f8c4bb2caf18620c177620b4ede60ae92105"}, "lines": [], "unread": [], "notes": [], "made_by": {"version": "0.1.0", "models": ["fcn-1", "PP-OCRv6_det_small", "PP-OCRv6_rec_small"], "options": {"preset": "balanced", "detector": null, "reader": "neural", "binariser": null, "lang": ["en", "zh"], "region": null, "start": 0.0, "end": null, "models": null}}, "sidecars": 0, "sidecar_notes": []}',1,1);
INSERT INTO "videos" VALUES(3,NULL,'/tmp/films/empty.mp4',1,'failed','the file is empty','','','{}',1.79891087771359825132e+09,NULL,NULL,0,0);
CREATE INDEX ix_outbox_video_id ON outbox (video_id);
CREATE INDEX ix_videos_collection ON videos (collection);
CREATE INDEX ix_videos_state ON videos (state);
CREATE INDEX ix_files_video_id ON files (video_id);
CREATE INDEX ix_lines_doubt ON lines (doubt);
CREATE INDEX ix_lines_video_id ON lines (video_id);
CREATE INDEX ix_hosts_location ON hosts (location);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_tasks_job_id ON tasks (job_id);
CREATE INDEX ix_tasks_turn ON tasks (state, priority DESC, weight, job_id, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('videos',3);
INSERT INTO "sqlite_sequence" VALUES('jobs',3);
INSERT INTO "sqlite_sequence" VALUES('tasks',6);
INSERT INTO "sqlite_sequence" VALUES('lines',8);
INSERT INTO "sqlite_sequence" VALUES('outbox',5);
COMMIT;
