@Deprecated
package tiger;
