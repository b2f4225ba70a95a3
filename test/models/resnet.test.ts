import { expect, test } from 'vitest';
import { describeResNet, loadResNet } from '../../src/models/resnet/convert.js';
import { ResNet } from '../../src/models/resnet/resnet.js';
import { evaluate } from '../../src/tensor/session.js';
import { constant } from '../../src/tensor/sources.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { expectClose } from '../numbers.js';
import { FIXTURES, outputs, waves } from './docformer-fixtures.js';

test.each([
  ['resnet18', 'timm', 11_176_512],
  ['resnet50', 'transformers', 23_508_032],
])('%s agrees with %s, and has its %d weights', async (resnet, source, count) => {
  const weights = await readWeights(`${FIXTURES}/${resnet}.safetensors`);
  expect(describeResNet(weights, source)).toEqual({ resnet, stemWidth: 2 });
  const network = new ResNet(resnet, 2);
  loadResNet(network, weights, source);
  const { map } = await evaluate({ map: network.forward(constant(waves([1, 3, 90, 100]))) });
  expect(map.shape).toEqual(outputs.get(resnet).shape);
  expectClose(map.data, outputs.get(resnet).data, 1e-4);
  expect(new ResNet(resnet).parameterCount()).toBe(count);
});

test('a deeper ResNet is refused, not cut short', async () => {
  const weights = await readWeights(`${FIXTURES}/resnet18.safetensors`);
  weights.set('layer3.2.conv1.weight', weights.get('layer3.1.conv1.weight'));
  expect(() => describeResNet(weights, 'resnet34')).toThrow('resnet34: this ResNet has too many');
});
