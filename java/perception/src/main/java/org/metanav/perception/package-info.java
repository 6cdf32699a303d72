/** Frozen perception on ONNX Runtime: {@link org.metanav.perception.Perception} for one image, or whole folders. */
package org.metanav.perception;
