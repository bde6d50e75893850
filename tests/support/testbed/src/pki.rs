use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

/// A certificate authority that lasts as long as a test.
pub struct Authority(CertifiedIssuer<'static, KeyPair>);

/// The files of a certificate for 127.0.0.1, good for a server or a client.
pub struct Identity {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Authority {
    pub fn new() -> Result<Self> {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "test authority");
        Ok(Self(CertifiedIssuer::self_signed(params, KeyPair::generate()?)?))
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// Writes tls.crt, tls.key and ca.crt, as in a Secret from cert-manager.
    pub fn issue(&self, folder: &Path) -> Result<Identity> {
        let key = KeyPair::generate()?;
        let certificate = CertificateParams::new(["127.0.0.1".into()])?.signed_by(&key, &self.0)?;
        let identity = Identity { certificate: folder.join("tls.crt"), key: folder.join("tls.key") };
        fs::create_dir_all(folder)?;
        fs::write(&identity.certificate, certificate.pem())?;
        fs::write(&identity.key, key.serialize_pem())?;
        fs::write(folder.join("ca.crt"), self.pem())?;
        Ok(identity)
    }
}
