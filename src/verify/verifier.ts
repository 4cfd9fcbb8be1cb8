// The public face of `verify` and `calibrate`: it validates what they are given.
import type { CallOptions } from '../core/call.ts';
import { inRow } from '../core/errors.ts';
import type { Limits } from '../core/limits.ts';
import { CALL_KEYS, demandOptions, type Keys } from '../core/options.ts';
import { demand, demandShare } from '../core/validate.ts';
import { checkLabels } from './calibration/cross-validate.ts';
import { effectiveWeights } from './calibration/learners.ts';
import type { ErrorBound } from './calibration/thresholds.ts';
import type { VerifierConfig } from './config.ts';
import { type Case, caseOf, type VerifyInput } from './input.ts';
import type { Verification } from './result.ts';
import { calibrate, type Method, type VerifierCalibration, verify } from './verify.ts';

export interface LabelledAnswer extends VerifyInput {
  /** 1 or true when the context doesn't support the answer. */
  readonly label: 0 | 1 | boolean;
  /** Rows that share a source stay on one side of each split. By default, those with the same context. */
  readonly group?: string;
}

interface CalibrateOptions extends CallOptions, ErrorBound {
  /** For a sample that wasn't drawn evenly: how many answers each row stands for. */
  readonly rowWeights?: readonly number[];
}

export interface Verifier {
  readonly config: VerifierConfig;
  /** The LLM that decides the claims with a risk in the band, if there is one. It is no part of `config`. */
  readonly judge?: { readonly id: string; readonly band: readonly [low: number, high: number] };
  verify(input: VerifyInput, options?: CallOptions): Promise<Verification>;
  /** The same for many answers, which share the model's batches. */
  verifyMany(inputs: readonly VerifyInput[], options?: CallOptions): Promise<Verification[]>;
  /** Fits new settings to 50 or more labelled answers. This verifier stays as it is. */
  calibrate(rows: readonly LabelledAnswer[], options?: CalibrateOptions): Promise<VerifierCalibration>;
}

const CALIBRATE_KEYS: Keys<CalibrateOptions> = {
  maxMissRate: true,
  maxFalseFlags: true,
  rowWeights: true,
  ...CALL_KEYS,
};

export function verifierFrom(method: Method, limits?: Partial<Limits>): Verifier {
  function casesOf(inputs: readonly VerifyInput[]): Case[] {
    demand(Array.isArray(inputs), 'The inputs', 'a list', inputs, 'INVALID_INPUT');
    return inputs.map((input, index) => {
      try {
        return caseOf(input, limits);
      } catch (error) {
        throw inputs.length > 1 ? inRow(error, index) : error;
      }
    });
  }
  async function verifyAll(
    name: string,
    inputs: readonly VerifyInput[],
    call: CallOptions = {},
  ): Promise<Verification[]> {
    demandOptions(name, call, CALL_KEYS);
    const results = await verify(casesOf(inputs), method, call);
    return results.map((result, index) => withPassageIds(result, inputs[index]!));
  }
  return {
    config: method.config,
    verify: async (input, call) => (await verifyAll('verify', [input], call))[0]!,
    verifyMany: (inputs, call) => verifyAll('verifyMany', inputs, call),
    async calibrate(rows, call = {}) {
      demandOptions('calibrate', call, CALIBRATE_KEYS);
      demandShare('maxMissRate', call.maxMissRate);
      demandShare('maxFalseFlags', call.maxFalseFlags);
      const hasOneBound = !call.maxMissRate || !call.maxFalseFlags;
      demand(
        hasOneBound,
        'With maxMissRate, maxFalseFlags',
        'left out: one threshold keeps one bound',
        call.maxFalseFlags,
      );
      const inputs = casesOf(rows);
      const { rowWeights = rows.map(() => 1) } = call;
      const areWeights = Array.isArray(rowWeights) && rowWeights.every((one) => Number.isFinite(one) && one > 0);
      demand(
        areWeights && rowWeights.length === rows.length,
        'rowWeights',
        'a number above 0 for each row',
        rowWeights,
      );
      const weights = effectiveWeights(rowWeights);
      const cases = inputs.map((one, index) => {
        const { label, group } = rows[index]!;
        const isLabel = [0, 1, true, false].includes(label);
        demand(isLabel, `The label of row ${index + 1}`, '1 (unsupported) or 0', label, 'INVALID_INPUT');
        return {
          ...one,
          label: Number(label) as 0 | 1,
          weight: weights[index],
          group: group ?? one.passages.join('\n'),
        };
      });
      checkLabels(cases, call);
      return calibrate(cases, method, call);
    },
  };
}

/** Adds the caller's passage ids to the evidence. */
export function withPassageIds(verification: Verification, { context }: VerifyInput): Verification {
  const ids = [context].flat().map((passage) => (typeof passage === 'string' ? undefined : passage.id));
  const named = <Place extends { readonly passage: number | null }>(place: Place): Place => {
    const id = ids[place.passage ?? -1];
    return id === undefined ? place : { ...place, id };
  };
  const claims = verification.claims.map((claim) => ({
    ...claim,
    evidence: claim.evidence.map(named),
    ...(claim.miscitations && { miscitations: claim.miscitations.map(named) }),
    ...(claim.disputedBy && { disputedBy: named(claim.disputedBy) }),
  }));
  return { ...verification, claims };
}
