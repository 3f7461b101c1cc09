import {
  defineDictionary,
  defineList,
  defineOptional,
  defineRecord,
  isNulFreeString,
  isStringArray,
} from '../../base/codec.ts';
import type { EnabledStates, ShadowedItem } from '../enabled-states.ts';
import type { Resolutions } from '../manifest-schema.ts';

const shadowedItemCodec = defineRecord<ShadowedItem>({
  id: ['id', isNulFreeString],
  identity: ['identity', isNulFreeString],
});

export const resolutionCodec = defineRecord<Resolutions[string]>({
  use: 'use',
  rename: ['rename', defineOptional(defineDictionary(isNulFreeString))],
  exclude: ['exclude', defineOptional(isStringArray)],
});

export const enabledStatesCodec = defineRecord<EnabledStates>({
  enabled: ['on', isStringArray],
  disabled: ['off', isStringArray],
  isExhaustive: 'isWholeSet',
  shadowedDisabled: ['shadowedOff', defineOptional(defineList(shadowedItemCodec))],
  resolutions: ['resolutions', defineOptional(defineDictionary(resolutionCodec))],
});
