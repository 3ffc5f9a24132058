import { createPrivateKey, X509Certificate } from 'node:crypto';
import forge from 'node-forge';
import { messageOf, Permanent } from '../errors';

/** The provider takes a PKCS#12 archive; the sign-in library takes PEM. */
export function pkcs12ToPem(archive: Buffer, password: string): string {
  try {
    const der = forge.asn1.fromDer(archive.toString('binary'));
    const bags = forge.pkcs12
      .pkcs12FromAsn1(der, password)
      .safeContents.flatMap((contents) => contents.safeBags);
    const [key] = bags.flatMap((bag) => (bag.key ? [forge.pki.privateKeyToPem(bag.key)] : []));
    if (!key) throw new Error('It holds no RSA private key.');
    // An archive may also hold the chain of issuers, in any order.
    const certificate = bags
      .flatMap((bag) => (bag.cert ? [forge.pki.certificateToPem(bag.cert)] : []))
      .find((pem) => new X509Certificate(pem).checkPrivateKey(createPrivateKey(key)));
    if (!certificate) throw new Error('It holds no certificate for its private key.');
    return key + certificate;
  } catch (error) {
    throw new Permanent(
      `The client certificate cannot be read: ${messageOf(error)}`,
      'Give a PKCS#12 (.pfx) archive, and its password in ARM_CLIENT_CERTIFICATE_PASSWORD.',
    );
  }
}
