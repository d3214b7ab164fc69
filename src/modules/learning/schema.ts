import type { Schema } from '../../base/store/schema.ts'

export const learningSchema: Schema = {
  service: 'learning',
  migrations: [
    `CREATE TABLE learning_examples (id INTEGER PRIMARY KEY, wording TEXT NOT NULL, example TEXT NOT NULL);
     CREATE TABLE learning_proposals (id INTEGER PRIMARY KEY, skill TEXT NOT NULL, wording TEXT NOT NULL, approval TEXT NOT NULL);
     CREATE TABLE learning_rejections (id INTEGER PRIMARY KEY, wording TEXT NOT NULL);`,
  ],
}

/** Marks the learner's approvals among others of kind `skill`. */
export const LEARNED = 'learned'
