// The numbers of the fields that several files read. They are alike in protocols 5 and 6.

/** A request to apply a change. In one to plan it, `planned` is what the engine proposes. */
export const CHANGE = {
  type: 1,
  prior: 2,
  planned: 3,
  config: 4,
  private: 5,
  meta: 6,
  identity: 7,
};
export const PLAN = { ...CHANGE, identity: 8 };
export const PLANNED = { state: 1, diagnostics: 4 };
export const OUTCOME = { state: 1, private: 2, diagnostics: 3, identity: 5 };
export const READ = { type: 1, state: 2, private: 3, meta: 4, identity: 6 };
export const FOUND = { state: 1, diagnostics: 2, private: 3, identity: 5 };
export const DYNAMIC_VALUE = { msgpack: 1, json: 2 };
