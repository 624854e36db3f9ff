// What questions give, and how each is read from the rows of `src/questions.rs`.

type Triple = [x: number, y: number, z: number];

export interface Fish {
  school: number;
  /** Its number within the school, which never changes. */
  id: number;
  position: Triple;
  /** Through the water. */
  velocity: Triple;
  /** Whether its water has gone. */
  stranded: boolean;
}

export interface Found {
  /** How many matched. */
  count: number;
  /** As many of them as the cap allows, by school and id. */
  fish: Fish[];
}

export interface SchoolSummary {
  school: number;
  /** Its fish that have not been eaten or removed. */
  count: number;
  stranded: number;
  /** 1 when all swim one way. */
  polarisation: number;
  centre: Triple;
  min: Triple;
  max: Triple;
}

export interface Census {
  step: number;
  schools: SchoolSummary[];
}

export type FishEvent = { step: number; school: number; id: number; position: Triple } & (
  { kind: "eaten"; by_school: number; by_id: number } | { kind: "startled" | "lured" | "stranded" }
);

export interface FishEvents {
  /** In order of time. */
  list: FishEvent[];
  /** How many more there were than the GPU had room for. */
  lost: number;
}

export interface Hit {
  /** How much of its way the ball has come, from 0 to 1. */
  share: number;
  centre: Triple;
  /** Away from the wall. */
  normal: Triple;
}

/** Reads the numbers in turn. */
class Reader {
  #next = 0;

  constructor(private readonly numbers: Float64Array) {}

  one(): number {
    return this.numbers[this.#next++] ?? NaN;
  }

  three(): Triple {
    return [this.one(), this.one(), this.one()];
  }

  rows<T>(read: () => T): T[] {
    const rows = [];
    while (this.#next < this.numbers.length) rows.push(read());
    return rows;
  }
}

export function readFound(numbers: Float64Array): Found {
  const row = new Reader(numbers);
  const fish = () => ({
    school: row.one(),
    id: row.one(),
    position: row.three(),
    velocity: row.three(),
    stranded: row.one() === 1,
  });
  return { count: row.one(), fish: row.rows(fish) };
}

export function readCensus(numbers: Float64Array): Census {
  const row = new Reader(numbers);
  const summary = () => ({
    school: row.one(),
    count: row.one(),
    stranded: row.one(),
    polarisation: row.one(),
    centre: row.three(),
    min: row.three(),
    max: row.three(),
  });
  return { step: row.one(), schools: row.rows(summary) };
}

const KINDS = ["eaten", "startled", "lured", "stranded"] as const;

export function readEvents(numbers: Float64Array): FishEvents {
  const row = new Reader(numbers);
  const event = (): FishEvent[] => {
    const [step, kind, school, id] = [row.one(), KINDS[row.one()], row.one(), row.one()];
    const by = { by_school: row.one(), by_id: row.one() };
    const common = { step, school, id, position: row.three() };
    return kind ? [kind === "eaten" ? { ...common, kind, ...by } : { ...common, kind }] : [];
  };
  return { lost: row.one(), list: row.rows(event).flat() };
}

export function readHit(numbers: Float64Array): Hit | undefined {
  const row = new Reader(numbers);
  return numbers.length ? { share: row.one(), centre: row.three(), normal: row.three() } : undefined;
}
