// An error that passes between threads loses its class and its fields, so it travels as plain data.
import { ModelError, type FailureKind } from "../models/model";
import { KanzakiError, messageOf, type ErrorCode } from "../system/error";

export interface PlainError {
  message: string;
  stack?: string;
  code?: ErrorCode;
  kind?: FailureKind;
}

export function toPlainError(error: unknown): PlainError {
  const fields = error instanceof KanzakiError ? Object.entries(error) : [];
  return { ...Object.fromEntries(fields), message: messageOf(error), stack: (error as Error | undefined)?.stack };
}

export function fromPlainError(plain: PlainError): Error {
  const { message, code, kind } = plain;
  const error = kind ? new ModelError(kind, message) : code ? new KanzakiError(code, message) : new Error(message);
  return Object.assign(error, plain);
}
