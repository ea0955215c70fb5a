report: Araştırma raporu
contents: İçindekiler
search: Ara
no_results: Sonuç yok
close: Kapat
theme: Açık veya koyu
overview: Genel bakış
findings: Bulgular
quotes: Alıntılar
sources: Kaynaklar
methodology: Yöntem
open_questions: Açık sorular
guiding_questions: Yönlendirici sorular
key_terms: Anahtar terimler
interpretation: Yorum
verified: Doğrulandı
unconfirmed: Teyit edilmedi
draft: Taslak
edited: Elle düzenlendi
map: Ne neye dayanıyor
cited_in: Anıldığı yerler
open_passage: Kaynakta aç
page: s. %d
accessed: Erişim
review_after: Gözden geçirme tarihi
extractive: Alıntı raporu
extractive_note: "Hiçbir model kullanılmadı: her bulgu bir alıntıdır. “Doğrulandı”, kaynağında kelimesi kelimesine bulunduğu anlamına gelir; doğru olduğu anlamına gelmez."
verified_note: “Doğrulandı”, iddianın kaynağın kayıtlı kopyasından alınan alıntılarla karşılaştırıldığı anlamına gelir.
unconfirmed_note: Kaynakları okunamadığı için bu iddiaların alıntısı yoktur ve hiçbir özete girmezler.
unchecked_note: Bu raporda alıntı yok. İddialar kaynak gösteriyor, ancak bir denetim kaydı bulunmuyor.
