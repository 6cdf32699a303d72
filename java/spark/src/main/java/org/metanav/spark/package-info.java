/** Spreads the tasks of a meta-batch over Apache Spark executors. */
package org.metanav.spark;
